//! The parts of a page. Text becomes HTML here alone, and always escaped.

use super::REPORT;
use crate::error::Result;
use crate::formats::markup::{base64, escape};
use crate::output::Folder;
use crate::output::plot::Plot;

#[derive(Default)]
pub(super) struct Html(String);

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good,
    Doubtful,
    Bad,
}

pub(in crate::output) struct Page {
    title: Html,
    body: Html,
}

impl FromIterator<Html> for Html {
    fn from_iter<Parts: IntoIterator<Item = Html>>(parts: Parts) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

impl Html {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self(escape(text.as_ref()))
    }

    /// A name that programs know it by. A narrow page may break it after a dot.
    pub fn key(name: &str) -> Self {
        Self(escape(name).replace('.', ".<wbr>")).within("code")
    }

    pub fn link(target: &str, text: &str) -> Self {
        Self(format!(r#"<a href="{}">{}</a>"#, escape(target), escape(text)))
    }

    pub fn badge((text, tone): (&str, Tone)) -> Self {
        Self::text(text).classed("span", ["badge good", "badge doubtful", "badge bad"][tone as usize])
    }

    pub fn within(self, tag: &'static str) -> Self {
        Self(format!("<{tag}>{}</{tag}>", self.0))
    }

    /// Nothing, if it is empty.
    pub fn classed(self, tag: &'static str, class: &'static str) -> Self {
        if self.0.is_empty() { self } else { Self(format!("<{tag} class=\"{class}\">{}</{tag}>\n", self.0)) }
    }

    /// Folded away under its `heading`, unless it `is_open`.
    pub fn folded(self, heading: Self, is_open: bool) -> Self {
        let open = if is_open { " open" } else { "" };
        Self(format!("<details{open}><summary>{}</summary>{}</details>\n", heading.0, self.0))
    }
}

pub(super) fn list(items: impl IntoIterator<Item = impl AsRef<str>>, class: &'static str) -> Html {
    Html::from_iter(items.into_iter().map(|item| Html::text(item).within("li"))).classed("ul", class)
}

/// Each with the name of its file.
pub(super) fn figures(plots: &[Plot]) -> Html {
    let figure = |plot: &Plot| {
        let (title, image) = (escape(&plot.title), base64(plot.svg.as_bytes()));
        let image = Html(format!(r#"<img alt="{title}" src="data:image/svg+xml;base64,{image}">"#));
        Html::from_iter([image, Html::text(format!("{}.png", plot.stem)).within("figcaption")]).within("figure")
    };
    Html::from_iter(plots.iter().map(figure)).classed("div", "figures")
}

/// Nothing, if there are no `rows`.
pub(super) fn table(
    headings: impl IntoIterator<Item = impl AsRef<str>>,
    rows: impl Iterator<Item = Vec<Html>>,
) -> Html {
    let row = |cells: Vec<Html>, tag| Html::from_iter(cells.into_iter().map(|cell| cell.within(tag))).within("tr");
    let rows = Html::from_iter(rows.map(|cells| row(cells, "td")));
    if rows.0.is_empty() {
        return rows;
    }
    let headings = row(headings.into_iter().map(Html::text).collect(), "th");
    Html::from_iter([headings, rows]).within("table").classed("div", "table")
}

impl Page {
    pub(super) fn new(name: &str, subtitle: &str, verdict: (&str, Tone)) -> Self {
        let line = Html::from_iter([Html::text(format!("{subtitle} ")), Html::badge(verdict)]);
        let header = Html::from_iter([Html::text(name).within("h1"), line.within("p")]);
        Self { title: Html::text(name), body: header.within("header") }
    }

    pub(super) fn with(self, part: Html) -> Self {
        Self { body: Html::from_iter([self.body, part]), ..self }
    }

    /// It is left out if it is empty.
    pub(super) fn section(self, heading: &str, parts: impl IntoIterator<Item = Html>) -> Self {
        let body = Html::from_iter(parts);
        if body.0.is_empty() {
            return self;
        }
        self.with(Html::from_iter([Html::text(heading).within("h2"), body]).within("section"))
    }

    pub fn write(&self, folder: &mut Folder) -> Result<()> {
        let (title, style, body) = (&self.title.0, include_str!("page.css"), &self.body.0);
        folder.write(&format!("{REPORT}.html"), |out| {
            write!(
                out,
                "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
                 <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
                 <title>{title} · wgphys</title>\n<style>\n{style}</style>\n<main>\n{body}\n</main>\n</html>\n"
            )
        })
    }
}
