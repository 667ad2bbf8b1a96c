//! Files as editors, spreadsheets and scripts save them read like clean ones.

use super::examples::{Example, exports, tables, texts};

type Change = fn(&str) -> String;

#[track_caller]
fn assert_alike(examples: &[Example], change: impl Fn(&str) -> Vec<u8>) {
    for example in examples {
        let saved = change(str::from_utf8(&example.bytes).unwrap());
        assert_eq!(example.read(&saved), Ok(example.read(&example.bytes).unwrap()), "{}", saved.escape_ascii());
    }
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

#[test]
fn as_editors_save_them() {
    let changes: [Change; _] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace('\n', " \t\n"),
        |text| text.replace('\n', "\n\n"),
        |text| format!("\n{text}\n \n"),
        |text| format!("# measured in May\n{text}"),
        |text| text.trim_end().into(),
    ];
    for change in changes {
        assert_alike(&texts(), |text| change(text).into());
    }
    assert_alike(&texts(), |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect());
}

#[test]
fn as_programs_export_them_where_the_decimal_mark_is_a_comma() {
    assert_alike(&exports(), |text| text.replace('.', ",").replace("mf,", "mf.").into());
}

#[test]
fn with_tabs_between_the_numbers() {
    let has_words = |line: &str| line.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
    let with_tabs = |_, line: &str| if has_words(line) { line.into() } else { line.replace(' ', "\t") };
    assert_alike(&exports(), |text| each_line(text, with_tabs).into());
    assert_alike(&exports(), |text| text.replace("  ", "\t").into());
}

#[test]
fn with_a_title_or_in_another_letter_case() {
    for title in ["Main coil, measured in May", "590 MeV ring at PSI"] {
        assert_alike(&texts(), |text| format!("{title}\n\n{text}").into());
    }
    assert_alike(&texts(), |text| text.to_uppercase().into());
    // In lower case, the coulomb is the speed of light.
    assert_alike(&texts(), |text| text.to_lowercase().replace("[c]", "[C]").into());
}

#[test]
fn with_semicolons_decimal_commas_and_fortrans_exponents() {
    let saved = |_, line: &str| {
        let numbers = Option::<Vec<f64>>::from_iter(line.split_whitespace().map(|word| word.parse().ok()));
        let spelt = |number: &f64| format!("{number:e};").replace('.', ",").replace('e', "D");
        numbers.map_or(line.into(), |numbers| numbers.iter().map(spelt).collect())
    };
    assert_alike(&exports(), |text| each_line(text, saved).into());
}

#[test]
fn as_spreadsheets_and_scripts_save_them() {
    let changes: [Change; _] = [
        |text| text.replace(',', ";"),
        |text| text.replace(',', "\t"),
        |text| text.replace(',', ", "),
        |text| text.replace(',', ";").replace('.', ","),
        |text| text.replace(',', "\t").replace('.', ","),
        |text| each_line(text, |_, line| format!("\"{}\"", line.replace(',', "\",\"").replace('.', ","))),
        |text| text.replace('\n', ",,\n") + ",,,\n",
        |text| format!("Main coil at 120 A,,\n,,\n{text}"),
        |text| format!("sep=;\n{}", text.replace(',', ";")),
        // pandas, with its index.
        |text| each_line(text, |row, line| if row == 0 { format!(",{line}") } else { format!("{row},{line}") }),
        |text| each_line(text, |row, line| format!("{row},{line}")).replacen('0', "", 1).replace(',', "\t"),
        // NumPy, whose header need not have the separator of its rows.
        |text| format!("# {}", text.replace(',', " ")),
        |text| each_line(text, |row, line| if row == 0 { format!("# {line}") } else { line.replace(',', " ") }),
        |text| {
            each_line(text, |row, line| if row == 0 { format!("# {}", line.replace(',', " ")) } else { line.into() })
        },
    ];
    for change in changes {
        assert_alike(&tables(), |text| change(text).into());
    }
}
