//! A folder of assets as a team really keeps it.
