package batch

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/cespare/xxhash/v2"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

func (r *run) convertInPlace(ctx context.Context, t *task, job *Job) (commit, error) {
	before, err := job.input.checksum()
	if err != nil {
		return nil, err
	}
	next := conversion{Before: before, Settings: fingerprints(r.Settings)}
	past, err := loadHistory(t.output.path, before)
	if !r.Again {
		if err != nil {
			return nil, err
		}
		if past.includes(next) {
			r.stderr.Done.Add(t.info.Size())
			return func() (string, error) { return "already converted", nil }, nil
		}
		if err := past.admits(next); err != nil {
			return nil, err
		}
	}
	job.output.digest = xxhash.New()
	if err := r.call(ctx, job); err != nil {
		return nil, err
	}
	next.After = checksumOf(job.output.digest.Sum64())
	return func() (string, error) {
		if err := r.commitSides(job); err != nil || next.After == next.Before {
			return "unchanged", err
		}
		if r.DryRun {
			return "would be converted", nil
		}
		outcome, err := r.replace(t, job, append(past, next))
		return outcome, cannotWrite(t.name, err)
	}, nil
}

func (in *input) checksum() (checksum, error) {
	digest := xxhash.New()
	if _, err := io.Copy(digest, in); err != nil {
		return "", err
	}
	return checksumOf(digest.Sum64()), in.rewind()
}

// replace saves the history before the rename. A rerun goes by the file's
// checksum, so it does the right thing wherever a kill falls.
func (r *run) replace(t *task, job *Job, past history) (string, error) {
	path := t.output.path
	unchanged := func() error { return safefile.Unchanged(path, t.info) }
	if err := past.save(&r.files, path); err != nil {
		return "", err
	}
	outcome, backup := "converted", ""
	if !r.NoBackup {
		var err error
		if backup, err = r.files.Backup(path); err != nil {
			return "", err
		}
		outcome += ", original in " + filepath.Base(backup)
	}
	if runtime.GOOS == "windows" { // which replaces no open file; elsewhere our lock must last
		job.input.Close()
	}
	err := job.output.staged.CommitDurably(unchanged)
	if err != nil && backup != "" && unchanged() == nil {
		os.Remove(backup)
	}
	return outcome, err
}
