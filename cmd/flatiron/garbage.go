package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

// deferFirstCollection lets the heap reach 8 MB before it is first collected.
// Most runs allocate their buffers and then nothing more, and collecting those
// stops every core for a twentieth of the time that 200 MB takes.
func deferFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const deferred = 200
	usual := debug.SetGCPercent(deferred)
	runtime.AddCleanup(new([64]byte), func(usual int) {
		if set := debug.SetGCPercent(usual); set != deferred {
			debug.SetGCPercent(set) // a command has made its own choice since
		}
	}, usual)
}

// collectSooner keeps a run that makes garbage fast within the memory bound, by letting its heap
// grow by only so many percent. The change stops every core, which a short run is spared.
func collectSooner(percent int) {
	if os.Getenv("GOGC") == "" {
		time.AfterFunc(10*time.Millisecond, func() { debug.SetGCPercent(percent) })
	}
}
