package record

import (
	"bufio"
	"context"
	"errors"
	"io"
)

// A Reader yields the batches of a file in order, and then [io.EOF].
type Reader interface {
	Read(ctx context.Context) (*Batch, error)
}

// A Stage consumes batches in two steps, so that the costly one can run on
// several cores. One stage sees one batch at a time.
type Stage interface {
	// Prepare does the work that needs no other batch. It may run beside other
	// stages, before the batch's Line is known, and for a batch that is then
	// dropped, so it must change nothing outside the stage.
	Prepare(b *Batch)
	// Commit finishes the batch last prepared. Commits run one at a time, in file order.
	Commit(b *Batch) error
}

// A Drainer is a [Reader] that can spread stages over several cores.
type Drainer interface {
	Drain(ctx context.Context, newStage func() Stage) error
}

// Drain passes every remaining batch of r through stages made by newStage.
// Calls to newStage never overlap with each other or with a Commit.
func Drain(ctx context.Context, r Reader, newStage func() Stage) error {
	if d, ok := r.(Drainer); ok {
		return d.Drain(ctx, newStage)
	}
	stage := newStage()
	for {
		b, err := r.Read(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		stage.Prepare(b)
		if err := stage.Commit(b); err != nil {
			return err
		}
	}
}

// Send writes a stage's output. Small pieces are gathered in w, and large ones are not copied.
func Send(w *bufio.Writer, text []byte) error {
	if len(text) > w.Size() {
		if err := w.Flush(); err != nil {
			return err
		}
	}
	_, err := w.Write(text)
	return err
}
