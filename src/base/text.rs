//! Wording shared by messages, and making users' text safe to show.

/// The known word that `typed` most likely stands for, if any is close.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    known
        .into_iter()
        .map(|word| (strsim::normalized_damerau_levenshtein(&typed, &word.to_lowercase()), word))
        .filter(|(likeness, _)| *likeness >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

/// A remedy for an unknown word: the close match, or else the choices.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    const MAX_LISTED: usize = 24;
    if let Some(word) = closest(typed, known.clone()) {
        return format!("did you mean `{word}`?");
    }
    let listed: Vec<_> = known.into_iter().take(MAX_LISTED).map(|word| format!("`{word}`")).collect();
    if listed.is_empty() {
        "there is none to choose from".into()
    } else {
        format!("choose from {}", listed.join(", "))
    }
}

/// "1 road" or "2 roads".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Text as one word of a shell command, in single quotes unless it is plain.
pub fn shell_word(text: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-./".contains(letter);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The word that recipes and files use for one of a set of choices.
pub fn word(choice: &impl serde::Serialize) -> String {
    serde_json::to_value(choice).ok().and_then(|value| value.as_str().map(String::from)).unwrap_or_default()
}

/// Whether a character acts on the text around it: a control, a line break, or one of Unicode's `Bidi_Control`s.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with each unprintable character spelt as JSON would escape it. A line of JSON keeps its meaning.
pub fn printable(text: &str) -> String {
    printable_except(text, &[])
}

/// The same as [`printable`], but `kept` stay as they are.
pub fn printable_except(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !is_unprintable(character) || kept.contains(&character) => shown.push(character),
            '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
            _ => shown.push_str(&format!("\\u{:04x}", u32::from(character))),
        }
    }
    shown
}
