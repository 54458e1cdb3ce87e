//! What is wrong in any graph?
