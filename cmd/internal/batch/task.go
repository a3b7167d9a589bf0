package batch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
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
