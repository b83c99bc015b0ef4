TAPESMITH ?= tapesmith

all: build/main.bin
	$(TAPESMITH) build

test play: build/main.bin
	$(TAPESMITH) $@

# The first stage runs every time, but rewrites only the files that change.
assets:
	$(TAPESMITH) assets

build/assets.h build/assets.s build/assets.cfg: assets ;

build/main.o: main.c build/assets.h
	cl65 -t none -Oi -I build -c -o $@ main.c

build/assets.o: build/assets.s
	ca65 -o $@ build/assets.s

build/main.bin: build/main.o build/assets.o build/assets.cfg
	cl65 -t none -C build/assets.cfg -Ln build/main.lbl -o $@ build/main.o build/assets.o

.PHONY: all test play assets
