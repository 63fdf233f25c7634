//! Numbers names in order of first appearance.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use super::fault::{Reading, refuse};
use crate::Strings;

/// The bytes of a name that its entry holds, so that most lookups touch nothing else.
const INLINE: usize = 19;

#[derive(Clone, Copy)]
struct Entry {
    id: u32,
    start: Start,
}

/// A name's length up to 255, and its first bytes.
type Start = [u8; INLINE + 1];

/// A name made ready for lookup.
#[derive(Clone, Copy)]
pub struct Key {
    hash: u64,
    start: Start,
}

#[derive(Default)]
pub struct Interner {
    hasher: foldhash::fast::RandomState,
    table: HashTable<Entry>,
    pub names: Strings,
}

impl Interner {
    #[inline]
    pub fn key(&self, name: &[u8]) -> Key {
        let (mut start, inline) = ([0; INLINE + 1], name.len().min(INLINE));
        start[INLINE] = name.len().min(255) as u8;
        start[..inline].copy_from_slice(&name[..inline]);
        Key { hash: self.hasher.hash_one(name), start }
    }

    #[inline]
    pub fn find(&self, key: &Key, name: &[u8]) -> Option<u32> {
        let is_it = |entry: &Entry| {
            entry.start == key.start
                && (name.len() <= INLINE || self.names.get(entry.id as usize) == name)
        };
        self.table.find(key.hash, is_it).map(|entry| entry.id)
    }

    pub fn get(&self, name: &[u8]) -> Option<u32> {
        self.find(&self.key(name), name)
    }

    /// The number of `name`, which is the next one if the name is new.
    pub fn id(&mut self, name: &[u8]) -> Reading<u32> {
        let key = self.key(name);
        if let Some(id) = self.find(&key, name) {
            return Ok(id);
        }
        let Some(id) = u32::try_from(self.names.len()).ok().filter(|&id| id < u32::MAX) else {
            refuse!(None, "there are more than {} nodes", u32::MAX);
        };
        self.names.push(name);
        let rehash = |entry: &Entry| {
            let name = entry.start[..INLINE].get(..entry.start[INLINE].into());
            self.hasher.hash_one(name.unwrap_or_else(|| self.names.get(entry.id as usize)))
        };
        self.table.insert_unique(key.hash, Entry { id, start: key.start }, rehash);
        Ok(id)
    }
}
