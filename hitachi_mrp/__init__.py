"""A reproduction of "Hitachi at MRP 2019" (Koreeda et al., 2019). Section numbers are that paper's."""
