//! What the commands that write files share.

use std::path::Path;

use clap::ValueEnum;

use crate::batch::{Failure, Input, Outputs, form_by_ending};
pub use crate::batch::{Output, Replaces};

#[derive(clap::Args)]
pub struct ForceFlag {
    /// Let an output replace a suite or an unfinished run
    #[arg(long)]
    pub force: bool,
}

impl ForceFlag {
    /// Every output of a run is claimed from this, before the work starts.
    pub fn outputs(&self, inputs: &[Input]) -> Outputs {
        Outputs::new(inputs, self.force)
    }
}

/// The form that is `given`, or else the one that the ending of `path` picks, or else the first.
pub fn form<T: ValueEnum>(given: Option<T>, path: Option<&Path>) -> Result<T, Failure> {
    let values: Vec<_> = T::value_variants().iter().filter_map(T::to_possible_value).collect();
    let names: Vec<&str> = values.iter().map(|value| value.get_name()).collect();
    let by_ending = || Ok(T::value_variants()[form_by_ending(path.unwrap_or("".as_ref()), &names)?].clone());
    given.map_or_else(by_ending, Ok)
}
