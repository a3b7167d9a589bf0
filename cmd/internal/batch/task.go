package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/parse/record"
)

const (
	// settleTime is how long a file must rest before we believe that its upload is over.
	settleTime = 300 * time.Millisecond
	// A file last changed within oneWrite of its creation was written in one go.
	oneWrite = 20 * time.Millisecond
)

// A commit makes a job's work visible, and says in a few words what it did.
type commit func() (outcome string, err error)

func (r *run) runTask(ctx context.Context, t *task) {
	if r.InPlace && t.isRegular() { // or two names of one file would lock each other out
		turn, _ := r.turns.LoadOrStore(stampOf(t.info), new(sync.Mutex))
		turn.(*sync.Mutex).Lock()
		defer turn.(*sync.Mutex).Unlock()
	}
	job := r.newJob(t)
	finish, err := r.convert(ctx, t, job)
	if safefile.IsClosedPipe(err) {
		r.stop(ErrClosedPipe)
	}
	failure := ""
	// One step, so that the table of an interrupted run tells what is on the disk.
	_ = r.files.Step(func() error {
		outcome := ""
		if err == nil {
			outcome, err = finish()
			outcome += r.whereIs("rejects", job.Rejects) + r.whereIs("report", job.Report)
		}
		if err != nil && ctx.Err() != nil {
			return err
		}
		if err != nil {
			outcome, failure = "failed", r.Explain(t.name, err)+r.aftermath(t, job, err)
		}
		t.result = Result{job.Counts, err, outcome}
		return nil
	})
	if job.input != nil {
		job.input.Close()
	}
	if job.output != r.shared {
		job.output.discard()
	}
	job.discardSides()
	if t.result.outcome != "" {
		r.tell(job.notes.held.String(), failure)
	}
}

// convert does all of a task but the commit.
func (r *run) convert(ctx context.Context, t *task, job *Job) (finish commit, err error) {
	if job.input, err = t.open(r.InPlace && !r.DryRun, &r.stderr.Done); err != nil {
		if r.Audit && r.several && r.shared != nil {
			job.In = failedInput{err}
			_ = r.do(ctx, job) // it can only repeat the error
		}
		return nil, err
	}
	if r.InPlace {
		finish, err = r.convertInPlace(ctx, t, job)
	} else {
		finish, err = func() (string, error) { return r.commitOutputs(t, job) }, r.call(ctx, job)
	}
	if t.isRegular() && !t.isStdin() && ctx.Err() == nil {
		// Half a file explains any other error.
		err = cmp.Or(r.settle(t, job.input.file.File), err)
	}
	return finish, err
}

func (r *run) call(ctx context.Context, job *Job) error {
	job.In = job.input.Reader
	for _, side := range job.sides {
		if !side.inFolder {
			if err := side.open(); err != nil {
				return err
			}
		}
	}
	if err := r.do(ctx, job); err != nil {
		return err
	}
	for _, side := range job.sides {
		if side.written > 0 {
			if err := side.flush(); err != nil {
				return err
			}
		}
	}
	if job.output == r.shared && r.Shared {
		return nil
	}
	return job.output.flush()
}

// settle makes sure that nobody was, or is, writing the input. It watches a fresh
// file only where files arrive unannounced, or when there is some sign of a writer.
func (r *run) settle(t *task, file *os.File) error {
	hasWriter := safefile.HasWriter(file)
	rested := max(time.Since(t.info.ModTime()), time.Since(t.seen)) // the file's clock may be ahead
	switch {
	case hasWriter:
		time.Sleep(settleTime)
	case rested >= settleTime:
	case r.unattended(), r.WritesFiles() && t.info.ModTime().Sub(safefile.Created(file)) > oneWrite:
		time.Sleep(settleTime - rested)
	}
	if err := safefile.Unchanged(t.name, t.info); err != nil {
		return err
	}
	// A script may well hold its finished file open while it pipes it through us.
	if r.WritesFiles() && hasWriter && safefile.HasWriter(file) {
		return safefile.ErrLocked
	}
	return nil
}

func (r *run) commitOutputs(t *task, job *Job) (string, error) {
	if err := r.commitSides(job); err != nil {
		return "", err
	}
	switch {
	case job.split != nil:
		return r.did("wrote ", "would write ") + t.split.folder, job.split.commit()
	case r.OutDir != "":
		return r.did("wrote ", "would write ") + t.output.name, job.output.commit()
	case job.Differs:
		return "differs", nil
	}
	return "ok", nil
}

// commitSides comes first, so that no output lacks its rejects.
func (r *run) commitSides(job *Job) error {
	if r.DryRun {
		return nil
	}
	for _, side := range job.sides {
		if r.NoBackup && side == job.Rejects && side.isFile() {
			// Earlier rejects are all that is left of those records.
			if info, err := os.Stat(side.path); err == nil && info.Size() > 0 {
				if _, err := r.files.Backup(side.path); err != nil {
					return cannotWrite(side.name, err)
				}
			}
		}
		if side.inFolder && side.written == 0 {
			if err := os.Remove(side.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return cannotWrite(side.name, err)
			}
		} else if err := side.commit(); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) whereIs(what string, side io.Writer) string {
	if s, ok := side.(*sink); ok && s.written > 0 && !r.DryRun {
		return "; " + what + " in " + s.name
	}
	return ""
}

func (r *run) did(done, wouldDo string) string {
	if r.DryRun {
		return wouldDo
	}
	return done
}

// aftermath deals with what a failed job leaves, and says what that is.
func (r *run) aftermath(t *task, job *Job, err error) string {
	if job.output.escaped() && job.output.written > job.began && !r.Audit {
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
	said := fmt.Sprintf("the earlier %s %s set aside as %s", name, r.did("was", "would be"), name+staleSuffix)
	if !r.DryRun {
		if err := rename(); err != nil {
			said = fmt.Sprintf("%s is from an earlier run, and could not be set aside: %v", name, err)
		}
	}
	return "  " + record.Printable(said) + "\n"
}
