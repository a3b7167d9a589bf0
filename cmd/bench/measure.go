package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A trial is one command on one input.
type trial struct {
	command []string
	in      *input
	// cores is a list for taskset. Empty leaves the choice to the system.
	cores string
	// piped sends the input through a pipe.
	piped bool
	// differs expects exit status 1.
	differs bool
	check   check

	best time.Duration
}

// rate is in MB of input a second.
func (t *trial) rate() float64 { return float64(t.in.size) / 1e6 / t.best.Seconds() }

func (t *trial) run(output io.Writer, wrapper ...string) error {
	args := slices.Concat(wrapper, t.command)
	if t.cores != "" && onPath("taskset") {
		args = slices.Concat([]string{"taskset", "-c", t.cores}, args)
	}
	var messages bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Stdout, command.Stderr = output, &messages
	if t.piped {
		file, err := os.Open(t.in.path)
		if err != nil {
			return err
		}
		defer file.Close()
		command.Stdin = struct{ io.Reader }{file}
	}
	err := command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); err == nil || ok && t.differs && exit.ExitCode() == 1 {
		return nil
	}
	return fmt.Errorf("%q: %w: %s", t.command, err, &messages)
}

// verify checks the trial's output, and returns its peak memory if GNU time can tell.
func (b *bench) verify(t *trial) (peak string, err error) {
	var wrapper []string
	usage := filepath.Join(b.folder, "usage")
	if onPath("time") {
		wrapper = []string{"time", "-q", "-f", "%M", "-o", usage}
	}
	output, writer := io.Pipe()
	ran := make(chan error)
	go func() {
		err := t.run(writer, wrapper...)
		writer.Close()
		ran <- err
	}()
	wrong := t.check(output, t.in)
	_, err = io.Copy(io.Discard, output)
	if err = errors.Join(<-ran, wrong, err); err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(t.command, " "), err)
	}
	var kibibytes int
	if text, err := os.ReadFile(usage); err == nil {
		if _, err := fmt.Sscan(string(text), &kibibytes); err == nil {
			return fmt.Sprint((kibibytes*1024 + 500_000) / 1e6), nil
		}
	}
	return "-", nil
}

// race runs the trials in turn, so that a slow spell of the machine falls on
// them all, with the output discarded. A nil trial is passed over.
func race(runs int, trials ...*trial) error {
	for range runs {
		for _, t := range trials {
			if t == nil {
				continue
			}
			start := time.Now()
			if err := t.run(nil); err != nil {
				return err
			}
			if took := time.Since(start); t.best == 0 || took < t.best {
				t.best = took
			}
		}
	}
	return nil
}

// times says how many times as fast t is as the peer.
func times(t, peer *trial) string {
	if peer == nil {
		return "-"
	}
	if ratio := t.rate() / peer.rate(); ratio >= 1 {
		return fmt.Sprintf("%.1f", ratio)
	}
	return fmt.Sprintf("%.2f", t.rate()/peer.rate())
}
