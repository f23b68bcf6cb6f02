//! The mouse as X11 gives it: every event, in order.
//!
//! minifb keeps only whether a button is down, so it loses a press and a release that arrive
//! together, as a tap on a touchpad can. A second connection hears both.

use std::sync::mpsc::Sender;
use std::thread;

use minifb::Window;
use raypick::glam::Vec2;
use x11rb::connection::Connection;
use x11rb::protocol::xinput::{self, ButtonPressEvent, ConnectionExt as _, Device, XIEventMask};
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask, ModMask};

use super::input::Input;
use crate::report::Result;
use crate::viewer::{Button, Event};

/// Takes over the window's mouse events, and passes them on from a thread of its own.
pub(super) fn listen(window: &Window, inputs: Sender<Input>) -> Result {
    let id = u32::try_from(window.get_window_handle().addr())?;
    let (connection, _) = x11rb::connect(None)?;
    let exposure = ChangeWindowAttributesAux::new().event_mask(EventMask::EXPOSURE);
    connection.change_window_attributes(id, &exposure)?.check()?;
    connection.xinput_xi_query_version(2, 0)?.reply()?;
    let buttons = XIEventMask::BUTTON_PRESS | XIEventMask::BUTTON_RELEASE;
    let mask = vec![buttons | XIEventMask::MOTION | XIEventMask::ENTER | XIEventMask::LEAVE];
    let mask = xinput::EventMask { deviceid: Device::ALL_MASTER.into(), mask };
    connection.xinput_xi_select_events(id, &[mask])?.check()?;

    thread::spawn(move || {
        while let Ok(event) = connection.wait_for_event() {
            translate(&event, |input| _ = inputs.send(input));
        }
    });
    Ok(())
}

fn translate(event: &x11rb::protocol::Event, send: impl Fn(Input)) {
    use x11rb::protocol::Event as X;

    let tell = |event| send(Input::Event(event));
    // Positions have sixteen bits of fraction.
    let move_to =
        |x: i32, y: i32| tell(Event::Move(Vec2::new((x >> 16) as f32, (y >> 16) as f32) + 0.5));
    match event {
        X::Expose(area) if area.count == 0 => send(Input::Exposed),
        X::XinputMotion(at) => move_to(at.event_x, at.event_y),
        X::XinputEnter(at) => move_to(at.event_x, at.event_y),
        X::XinputLeave(_) => tell(Event::Leave),
        X::XinputButtonPress(press) => {
            move_to(press.event_x, press.event_y);
            let shift = press.mods.effective & u32::from(ModMask::SHIFT) != 0;
            match (button(press), press.detail) {
                (Some(button), _) => tell(Event::Press { button, shift }),
                (None, 4) => tell(Event::Scroll(1.0)),
                (None, 5) => tell(Event::Scroll(-1.0)),
                _ => {}
            }
        }
        X::XinputButtonRelease(release) => {
            if let Some(button) = button(release) {
                tell(Event::Release(button));
            }
        }
        _ => {}
    }
}

fn button(event: &ButtonPressEvent) -> Option<Button> {
    match event.detail {
        1 => Some(Button::Left),
        2 => Some(Button::Middle),
        3 => Some(Button::Right),
        _ => None,
    }
}
