package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse/record"
)

// An exitStatus ends the program. As an error, it says that the user has already been told why.
type exitStatus int

const (
	statusOK      exitStatus = 0
	statusRefused exitStatus = 1 // also: differences were found
	statusTrouble exitStatus = 2
	statusRejects exitStatus = 3
	// Shells give a program that a signal ended this status plus the signal's number.
	statusSignal exitStatus = 128
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// A refusal is an error in the data that has no line or column.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// reportError shows an error that the user has not yet seen, and returns the exit status.
func reportError(c *cli.Context, err error) exitStatus {
	if status, told := errors.AsType[exitStatus](err); told {
		return status
	}
	if errors.Is(err, batch.ErrClosedPipe) {
		return statusSignal + exitStatus(syscall.SIGPIPE)
	}
	if err != nil {
		fmt.Fprint(os.Stderr, explain(c, "", err))
	}
	if stopped, ok := errors.AsType[interruption](err); ok {
		return stopped.passOn()
	}
	return statusOf(batch.Result{Err: err})
}

func statusOf(result batch.Result) exitStatus {
	switch {
	case errors.As(result.Err, new(*record.Error)), errors.As(result.Err, new(refusal)), errors.Is(result.Err, record.ErrNotFlat),
		errors.Is(result.Err, record.ErrFieldCount), errors.Is(result.Err, record.ErrHeader), errors.Is(result.Err, record.ErrAmbiguous):
		return statusRefused
	case result.Err != nil:
		return statusTrouble
	case result.Differs:
		return statusRefused
	case result.Rejected > 0:
		return statusRejects
	}
	return statusOK
}

func worstStatus(results []batch.Result) exitStatus {
	for _, status := range []exitStatus{statusTrouble, statusRefused, statusRejects} {
		if slices.ContainsFunc(results, func(r batch.Result) bool { return statusOf(r) == status }) {
			return status
		}
	}
	return statusOK
}
