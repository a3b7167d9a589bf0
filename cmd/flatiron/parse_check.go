package main

import (
	"context"
	"errors"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

// checkMessages is parse --check under a schema: it explains every bad message, and then fails.
func checkMessages(ctx context.Context, job *batch.Job, options parse.Options) error {
	log, options := newEventLog(job, options)
	options.Reject, options.KeepGoing = func([]byte, *parse.Error) error { return nil }, true
	// The last fault is held back to be the file's error.
	var last error
	tell := func(next error) {
		if last != nil {
			job.NoteError(last)
		}
		last = next
	}
	options.Notice = func(n parse.Notice) error {
		if n.Action != parse.Rejected {
			return log.notice(n)
		}
		tell(n.Err)
		return nil
	}
	r, err := parse.Open(ctx, job.In, options)
	if err != nil {
		return err
	}
	if err := parse.Check(ctx, r); err != nil && (last == nil || !errors.Is(err, record.ErrNoRecords)) {
		tell(err)
	}
	counts := r.Counts()
	counts.Rejected = 0
	return log.end(counts, nil, last)
}
