//! Animation, collision, text, scores, random numbers and ledges, on both machines. Each routine is
//! held to a plain model, with an interrupt before every instruction.

#[path = "../common/mod.rs"]
mod common;

mod animation;
mod collision;
mod fonts;
mod from_c;
mod ledges;
mod numbers;
mod rig;
mod text;
