//! What the sprite list knows of a sprite.

use super::{Maker, reach};
use crate::codegen::Cost;
use crate::codegen::spectrum::code::{Code, ops};
use crate::codegen::spectrum::runtime;

impl Maker<'_> {
    /// Describes the sprite to the sprite list, whose clock in IX gains the least that each routine
    /// takes.
    pub(super) fn description(&mut self, cost: Cost) {
        let name = self.name;
        let label = format!("{}_sprite", self.name);
        let mut code = Code::at(&label);
        code.line(&format!("db {}", reach(self.sprite)));
        ops!(code, "jp {name}__listed_erase");
        let clips = self.machine.settings.list_clips;
        if clips {
            ops!(
                code,
                "jp {name}_draw_clipped : call __list_negative : jp {name}_erase_clipped"
            );
        }
        for (routine, timing) in [("draw", cost.draw), ("erase", cost.erase)] {
            code.label(&format!("{name}__listed_{routine}"));
            if clips {
                code.ops("ld c,a");
                self.unless_inside(&mut code, 'e', 'd');
                code.ops("ld a,c");
            }
            let list = runtime().value(&format!("__list_{routine}_cycles"));
            let clipping = if clips {
                runtime().value(&format!("__list_clipped_{routine}_cycles"))
            } else {
                0
            };
            // Half a frame is all that the clock can take at once.
            let cycles = (timing.least + (list + clipping) as u32).min(30_000);
            ops!(
                code,
                "ld bc,{} : add ix,bc : jp {name}_{routine}",
                cycles * 128 / self.machine.line_cycles
            );
            if clips {
                code.label(".edge");
                ops!(
                    code,
                    "ld l,e : ld h,0 : ld e,d : ld d,h : ld a,c : jp {name}_{routine}_clipped"
                );
            }
        }
        self.out.own(code.piece());
    }
}
