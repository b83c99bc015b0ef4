TAPESMITH ?= tapesmith

all: build/main.ihx
	$(TAPESMITH) build

test play: build/main.ihx
	$(TAPESMITH) $@

# The first stage runs every time, but rewrites only the files that change.
assets:
	$(TAPESMITH) assets

build/assets.h build/assets.s build/crt0.s: assets ;

build/main.rel: main.c build/assets.h
	sdcc -mz80 --opt-code-speed -Ibuild -c -o $@ main.c

build/%.rel: build/%.s
	sdasz80 -o $@ $<

# The start-up comes first, and --data-loc 0 puts the variables after the code.
build/main.ihx: build/crt0.rel build/assets.rel build/main.rel
	sdcc -mz80 --no-std-crt0 --code-loc 0x8000 --data-loc 0 -o $@ $^

.PHONY: all test play assets
