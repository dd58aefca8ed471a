//! Save areas, handshakes and what a save may lose.
