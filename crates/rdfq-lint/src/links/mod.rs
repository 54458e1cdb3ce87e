//! Links whose targets are not there, or are there no longer.

pub(crate) mod replaced;
pub(crate) mod retired;
pub(crate) mod undescribed;
