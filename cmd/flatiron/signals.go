package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// An interruption is the signal that stopped a run.
type interruption struct{ signal syscall.Signal }

func (interruption) Error() string { return "interrupted; unfinished files were left as they were" }

// untilSignal returns a context that Ctrl-C ends. A second Ctrl-C ends the program at once.
func untilSignal(ctx context.Context) context.Context {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		received := <-signals
		signal.Stop(signals)
		cancel(interruption{received.(syscall.Signal)})
	}()
	return ctx
}

// passOn raises the signal again, since a shell's loop stops only if its command died of it.
func (i interruption) passOn() exitStatus {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(i.signal) == nil {
		time.Sleep(100 * time.Millisecond)
	}
	return statusSignal + exitStatus(i.signal)
}
