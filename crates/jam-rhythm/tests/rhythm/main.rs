//! The bus's laws, the judge's windows, and calibration and detection on simulated players and
//! songs.

mod bad_numbers;
mod bus;
mod calibration;
mod chart_judge;
mod detect;
mod judge;
