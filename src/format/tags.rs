//! The labels that a case carries into its records.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// Names, each with a number, a string, a boolean or null: the flat object `tags` of a JSON Lines
/// case. They are no part of its [`id`](crate::Case::id).
///
/// ```
/// let tags = exactpath::Tags::from_iter([("walls", 20)]);
/// assert_eq!(tags.to_string(), r#"{"walls":20}"#);
/// ```
// One word, and no allocation, in the many cases that have none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Option<Arc<BTreeMap<String, Value>>>);

impl Tags {
    /// These tags, unless they are past the limits of a case that is read: 100 names and 64 KiB of JSON.
    /// Each is repeated in every record of its case, and becomes a column of a table.
    pub fn within_limits(self) -> Result<Tags, &'static str> {
        let is_within = self.iter().count() <= 100 && self.to_string().len() <= 64 << 10;
        is_within.then_some(self).ok_or("`tags` is past the limit of 100 names or 64 KiB")
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The value of the tag with this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.as_ref()?.get(name)
    }

    /// The tags, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().flat_map(|tags| tags.iter()).map(|(name, value)| (name.as_str(), value))
    }
}

impl<N: Into<String>, V: Into<Value>> FromIterator<(N, V)> for Tags {
    /// A list or an object among the values becomes its JSON text.
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Tags {
        let flat = |value: Value| {
            if value.is_array() || value.is_object() { value.to_string().into() } else { value }
        };
        let tags: BTreeMap<_, _> =
            pairs.into_iter().map(|(name, value)| (name.into(), flat(value.into()))).collect();
        Tags((!tags.is_empty()).then(|| Arc::new(tags)))
    }
}

impl fmt::Display for Tags {
    /// Writes a JSON object.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Tags, D::Error> {
        Ok(Option::<BTreeMap<String, Value>>::deserialize(deserializer)?.into_iter().flatten().collect())
    }
}
