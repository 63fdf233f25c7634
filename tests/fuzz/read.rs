//! Reads arbitrary bytes as each format whose parser is ours.

#![no_main]

use hgm_io::{Format, ReadOptions, read_from};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A large node count is valid, but takes the memory that it states.
    let is_large = |word: &[u8]| word.len() > 5 || (word.len() > 2 && word.iter().any(|byte| b"eE".contains(byte)));
    let mut numbers = bytes.split(|byte| !b"0123456789eE,.+".contains(byte));
    if numbers.any(|word| word.len() < 12 && word.iter().any(u8::is_ascii_digit) && is_large(word) && word.iter().filter(|&&byte| byte == b',').count() < 3) {
        return;
    }
    let ours = [Format::Matrix, Format::Mtx, Format::Metis, Format::Gml, Format::Pajek, Format::Npy];
    for format in ours.map(Some).into_iter().chain([None]).filter(|_| !bytes.starts_with(b"PAR1")) {
        let mut options = ReadOptions::default();
        (options.format, options.directed) = (format, bytes.len() % 2 == 0);
        let _ = read_from(bytes, "fuzz", &options);
    }
});
