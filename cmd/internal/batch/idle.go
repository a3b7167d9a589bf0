package batch

import (
	"os"
	"time"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

const (
	// idleTime is how long a file must stay unchanged before we believe that its upload is over.
	idleTime = 300 * time.Millisecond
	// A file last changed within oneWrite of its creation was written in one go.
	oneWrite = 20 * time.Millisecond
)

// checkIdle makes sure that nobody was, or is, writing the input.
func (r *run) checkIdle(t *task, file *os.File) error {
	hasWriter := safefile.HasWriter(file)
	time.Sleep(r.timeToWait(t, hasWriter, safefile.Created(file)))
	if err := safefile.Unchanged(t.path(), t.info); err != nil {
		return err
	}
	// A script may well hold its finished file open while it pipes it through us.
	if r.WritesFiles() && hasWriter && safefile.HasWriter(file) {
		return safefile.ErrLocked
	}
	return nil
}

// timeToWait says how long to watch an input for a further change. A producer that reopens its
// file for each record looks like one that has just overwritten it, and only waiting tells them apart.
func (r *run) timeToWait(t *task, hasWriter bool, created time.Time) time.Duration {
	idle := max(time.Since(t.info.ModTime()), time.Since(t.seen)) // the file's clock may be ahead
	switch {
	case hasWriter && r.WritesFiles():
		return idleTime // for it to close the file
	case hasWriter, r.unattended(), r.leavesResult() && t.info.ModTime().Sub(created) > oneWrite:
		return max(0, idleTime-idle)
	}
	return 0
}

// leavesResult reports whether the run makes a file that a later job would take for the whole
// input. A pipe or a terminal has had its data before any wait, and a report is not loaded.
func (r *run) leavesResult() bool {
	if r.DryRun || r.Audit || r.NoOutput {
		return false
	}
	return r.shared == nil || r.shared.isFile() || r.shared.stream != nil && isRegular(r.shared.stream)
}
