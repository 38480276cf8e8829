//! Finds the mistakes in a model, so that nothing after this point can overflow or index out of range.

use super::{MAX_VARIABLES, Model};
use crate::domain::{IntVar, MAX_VALUE};
use crate::error::{Error, ErrorKind};

impl Model {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        if let Some(name) = &self.variables.refused {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("`{name}` takes the model past {MAX_VARIABLES} variables"),
            ));
        }
        for block in self.variables.blocks() {
            let (min, max) = block.domain.bounds().unwrap_or_default();
            in_range(min.into(), max.into())
                .map_err(|error| error.within(format_args!("variable `{}`", block.name)))?;
        }
        for constraint in self.constraints.iter() {
            let mut result = Ok(());
            constraint.visit_views(&mut |view| result = result.clone().and(self.validate_view(view)));
            result?;
            if let super::constraint::Rule::Global(terms, rule) = &constraint.rule {
                let bounds = |term: &super::Expr| match term.0 {
                    super::expr::Term::View(view) => {
                        let (min, max) = self.variables.domain(view.index()).bounds().unwrap_or_default();
                        (min + view.offset, max + view.offset)
                    }
                    super::expr::Term::Constant(value) => (value, value),
                };
                rule.validate(&terms.iter().map(bounds).collect::<Vec<_>>())
                    .map_err(|why| Error::new(ErrorKind::Malformed, why))?;
            }
        }
        let mut symmetric = self.symmetries.iter().flat_map(|symmetry| symmetry.variables.iter());
        symmetric.try_for_each(|&view| self.validate_view(view)).map_err(|error| error.within("a symmetry"))
    }

    pub(crate) fn validate_view(&self, view: IntVar) -> Result<(), Error> {
        if !self.variables.owns(view) {
            return Err(Error::new(ErrorKind::ForeignVariable, "a variable belongs to another model"));
        }
        let (min, max) = self.variables.domain(view.index()).bounds().unwrap_or_default();
        in_range(i128::from(min) + i128::from(view.offset), i128::from(max) + i128::from(view.offset))
    }
}

fn in_range(min: i128, max: i128) -> Result<(), Error> {
    if min >= (-MAX_VALUE).into() && max <= MAX_VALUE.into() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Overflow, format!("a value could lie beyond the limit of ±{MAX_VALUE}")))
}
