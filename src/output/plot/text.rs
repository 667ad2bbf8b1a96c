//! Fitting text into a width, in px. Widths are estimates, since a browser may have another font.

pub(super) const SIZE: f64 = 13.0;
pub(super) const LINE: f64 = 19.0;

fn advance(c: char) -> f64 {
    SIZE * match c {
        ' ' | '.' | ',' | ':' | '/' | '(' | ')' | '[' | ']' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' => 0.36,
        // From the ellipsis on, which takes in the East Asian scripts.
        'm' | 'w' | 'M' | 'W' | '…'.. => 0.95,
        _ if c.is_uppercase() => 0.72,
        _ => 0.64,
    }
}

pub(super) fn width(text: &str) -> f64 {
    text.chars().map(advance).sum()
}

/// What is too wide loses its middle: paths, and labels with units, differ at their ends.
pub(super) fn shortened(text: &str, room: f64) -> String {
    if width(text) <= room {
        return text.into();
    }
    let fitting = |characters: &mut dyn Iterator<Item = char>| -> usize {
        let mut left = (room - advance('…')) / 2.0;
        let fits = |c: &char| {
            left -= advance(*c);
            left >= 0.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    };
    format!("{}…{}", &text[..fitting(&mut text.chars())], &text[text.len() - fitting(&mut text.chars().rev())..])
}

/// In lines, broken between words.
pub(super) fn wrapped(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if width(line) + advance(' ') + width(word) <= room => *line += &format!(" {word}"),
            _ => lines.push(shortened(word, room)),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_keeps_within_its_room() {
        let room = width("0123456");
        assert_eq!(shortened("0123456", room), "0123456");
        assert_eq!(shortened("δ123456789", room), "δ1…89");
        assert_eq!(wrapped("01 23 456 0123456789", room), ["01 23", "456", "01…89"]);
    }
}
