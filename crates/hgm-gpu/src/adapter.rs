//! Finds the GPUs of this machine.

use std::fmt;

/// What kind of device an adapter is. Better kinds sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterKind {
    /// A card with its own memory.
    Discrete,
    /// A GPU that shares the processor's memory.
    Integrated,
    /// A virtual GPU, or one whose driver does not say.
    Other,
    /// A driver that runs shaders on the CPU, such as lavapipe.
    Software,
}

impl fmt::Display for AdapterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Discrete => "discrete",
            Self::Integrated => "integrated",
            Self::Other => "other",
            Self::Software => "software",
        })
    }
}

/// A device that can run the shaders.
#[derive(Clone, Debug)]
pub struct Adapter {
    /// The driver's name for it.
    pub name: String,
    /// Its kind.
    pub kind: AdapterKind,
    /// The graphics API, such as `vulkan`.
    pub api: &'static str,
    /// The driver and its version.
    pub driver: String,
    pub(crate) handle: wgpu::Adapter,
}

/// Every adapter, best first. This loads the drivers, which can take a second.
pub fn adapters() -> Vec<Adapter> {
    if wgpu::Instance::enabled_backend_features().is_empty() {
        return Vec::new();
    }
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    let handles = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let describe = |handle: wgpu::Adapter| {
        let info = handle.get_info();
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
            wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
            wgpu::DeviceType::Cpu => AdapterKind::Software,
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Adapter { name: info.name, kind, api: info.backend.to_str(), driver, handle }
    };
    let mut adapters: Vec<_> = handles.into_iter().map(describe).collect();
    adapters.sort_by_key(|adapter| adapter.kind);
    adapters
}
