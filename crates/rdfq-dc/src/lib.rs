//! What holds between entities?
