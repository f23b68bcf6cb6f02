//! Keys, clicks and drags, given on the command line.

use raypick::glam::Vec2;

use crate::viewer::{Button, Event, menu};

/// What a user would do, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Steps(pub(crate) Vec<Event>);

impl Steps {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut events = Vec::new();
        for word in text.split_whitespace() {
            let expected =
                "a key of the panel, a click such as 480,300 or a drag such as 9,9:50,70";
            events.extend(step(word).ok_or(format!("`{word}` is not {expected}"))?);
        }
        Ok(Self(events))
    }
}

fn step(word: &str) -> Option<Vec<Event>> {
    if let Some(command) = menu::command_for(&word.to_ascii_uppercase()) {
        return Some(vec![Event::Command(command)]);
    }
    let (path, is_held) = word.strip_suffix(':').map_or((word, false), |path| (path, true));
    let (path, shift) = path.strip_prefix('+').map_or((path, false), |path| (path, true));
    let to_pixel = |text| pixel(text).ok().map(|pixel| Event::Move(center_of(pixel)));
    let mut events = path.split(':').map(to_pixel).collect::<Option<Vec<_>>>()?;
    events.insert(1, Event::Press { button: Button::Left, shift });
    events.extend((!is_held).then_some(Event::Release(Button::Left)));
    Some(events)
}

pub(crate) fn pixel(text: &str) -> Result<[usize; 2], &'static str> {
    let coordinate = |word: &str| {
        let at = word.trim().parse::<f32>().ok().filter(|at| at.is_finite() && *at >= 0.0);
        at.map(|at| at as usize)
    };
    let pixel = text.split_once(',').and_then(|(x, y)| Some([coordinate(x)?, coordinate(y)?]));
    pixel.ok_or("expected a column and a row from the top left, such as 480,300")
}

pub(crate) fn center_of([x, y]: [usize; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::{Command, Tool};

    #[test]
    fn keys_clicks_and_held_drags_become_events() {
        let to = |x, y| Event::Move(center_of([x, y]));
        let press = |shift| Event::Press { button: Button::Left, shift };
        let (key, release) = (Command::Take(Tool::Measure), Event::Release(Button::Left));
        let expected = [Event::Command(key), to(1, 2), press(false), release];
        assert_eq!(Steps::parse(" m 1,2").unwrap().0, expected);
        assert_eq!(Steps::parse("+1,2:3,4:").unwrap().0, [to(1, 2), press(true), to(3, 4)]);
        for bad in ["?", ":", "1,2::", "1,-2", "1;2"] {
            assert!(Steps::parse(bad).unwrap_err().contains(bad));
        }
    }
}
