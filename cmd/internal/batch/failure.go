package batch

import (
	"errors"
	"fmt"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/parse/record"
)

// cleanUpOutput deals with what a failed job leaves, and says what that is.
func (r *run) cleanUpOutput(t *task, job *Job, err error) string {
	if job.output.isVisible() && job.output.written > job.began && !r.Audit {
		place := ""
		if placed, ok := errors.AsType[*record.Error](err); ok && !r.Shared {
			place = fmt.Sprintf(", before line %d of the input", max(placed.RecordLine, 1))
		}
		return fmt.Sprintf("  the output is incomplete: it stops after %d bytes%s\n", job.output.written, place)
	}
	name := t.output.name
	switch {
	case errors.As(err, new(writeError)):
	case r.OutDir != "":
		return r.setAside(name, func() error { return safefile.Rename(name, name+staleSuffix) })
	case job.split != nil && r.Tables:
		return job.split.otherTables(nil)
	case job.split != nil && r.several:
		return r.setAside(t.split.path(1), func() error { return t.split.setAsideFrom(1) })
	case !r.Shared && job.output == r.shared && job.output.isFile() && isRegularFile(r.Output):
		return "  " + record.Printable(r.Output) + " still holds what it held before\n"
	}
	return ""
}

// setAside renames the output of an earlier run, so that it is not loaded again as today's.
func (r *run) setAside(name string, rename func() error) string {
	if !isRegularFile(name) {
		return ""
	}
	note := fmt.Sprintf("the earlier %s %s set aside as %s", name, r.did("was", "would be"), name+staleSuffix)
	if !r.DryRun {
		if err := rename(); err != nil {
			note = fmt.Sprintf("%s is from an earlier run, and could not be set aside: %v", name, err)
		}
	}
	return "  " + record.Printable(note) + "\n"
}
