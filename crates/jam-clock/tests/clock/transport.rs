use jam_clock::{Frames, Seconds, Transport};

#[test]
fn a_resumed_transport_holds_until_its_frame_is_heard() {
    let transport = Transport::paused(Seconds(3.0)).resumed(Seconds(10.0));

    assert_eq!(transport.time_at(Seconds(9.0)), Seconds(3.0));
    assert_eq!(transport.time_at(Seconds(10.0)), Seconds(3.0));
    assert_eq!(transport.time_at(Seconds(10.5)), Seconds(3.5));
    // 10 s is frame 480,000, and 3 s is frame 144,000.
    assert_eq!(transport.frame_at(Frames(479_999)), None);
    assert_eq!(transport.frame_at(Frames(480_001)), Some(Frames(144_001)));
}
