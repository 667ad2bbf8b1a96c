use super::gpus;
use crate::gpu::{Shader, SourceFile, Stream, wgsl};

#[test]
fn a_buffer_that_cannot_fit_is_refused_by_name() {
    for gpu in gpus() {
        let message = gpu.storage::<u64>("the tallies", 1 << 40).err().unwrap().to_string();
        assert!(message.contains("too little memory for the tallies: that takes a buffer of 8800 GB"), "{message}");
    }
}

#[test]
fn a_submission_that_did_not_reach_its_end_is_noticed() {
    for gpu in gpus() {
        let (mut stream, buffer) = (Stream::new(gpu).unwrap(), gpu.storage::<u32>("a word", 1).unwrap());
        stream.read(&buffer).unwrap();
        // As if that submission had been dropped.
        gpu.write(&stream.completed, &[0]);
        assert!(stream.read(&buffer).unwrap_err().to_string().contains("dropped work"));
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = crate::testing::spare_device().gpu().unwrap();
    let (mut stream, buffer) = (Stream::new(gpu).unwrap(), gpu.storage::<u32>("a word", 1).unwrap());
    gpu.lose();
    let message = stream.read(&buffer).unwrap_err().to_string();
    assert!(message.contains("the device was lost"), "{message}");
}

#[test]
fn a_shader_error_names_its_file_and_line() {
    let broken = SourceFile { path: "broken.wgsl", text: "fn a() {}\nfn b() { missing(); }\n" };
    let shader =
        Shader::default().constant("WORKGROUP_SIZE", 1_u32).include(wgsl!("common/dispatch.wgsl")).include([broken]);
    let message = gpus().next().unwrap().kernels(&shader, &[], &[]).err().unwrap().to_string();
    assert!(message.contains("shaders/broken.wgsl:2"), "{message}");
}
