//! How the explorer draws a model.

use crate::picture::Picture;

/// How the explorer draws a model: by any [`Picture`], with `into`, or by default as its constraint graph.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Layout(pub(super) Option<Picture>);

impl From<Picture> for Layout {
    fn from(picture: Picture) -> Self {
        Self(Some(picture))
    }
}
