package batch

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"

	"github.com/cespare/xxhash/v2"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

var errAppended = errors.New("the file was converted earlier and has been added to since, so it was left alone\n" +
	"  part the new records from the old, or add --again to convert all of it")

func (r *run) convertInPlace(ctx context.Context, t *task, job *Job) (commit, error) {
	before, err := job.input.checksum(math.MaxInt64)
	if err != nil {
		return nil, err
	}
	next := conversion{Before: before, Settings: fingerprints(r.Settings)}
	stored, err := loadHistory(t.output.path)
	past := stored.leadingTo(before)
	switch {
	case r.Again:
		err = nil
	case err != nil:
	case past.includes(next):
		r.stderr.Done.Add(t.info.Size())
		return func() (string, error) { return "already converted", nil }, nil
	case len(past) == 0 && len(stored) > 0 && job.input.beginsWith(stored[len(stored)-1]):
		err = errAppended
	default:
		err = past.admits(next)
	}
	if err != nil {
		return nil, err
	}
	job.output.digest = xxhash.New()
	if err := r.call(ctx, job); err != nil {
		return nil, err
	}
	next.After, next.Size = checksumOf(job.output.digest.Sum64()), job.output.written
	if next.After != next.Before && job.input.beginsWith(next) {
		next.Size = 0 // we only cut off the end, so a fresh file may well begin the same way
	}
	return func() (string, error) { return r.commitInPlace(t, job, past, next) }, nil
}

// checksum sums the input's first bytes, and leaves it at its start.
func (in *input) checksum(size int64) (checksum, error) {
	if err := in.rewind(); err != nil {
		return "", err
	}
	digest := xxhash.New()
	if _, err := io.Copy(digest, io.LimitReader(in, size)); err != nil {
		return "", err
	}
	return checksumOf(digest.Sum64()), in.rewind()
}

// beginsWith reports whether the input starts with what a conversion wrote.
func (in *input) beginsWith(c conversion) bool {
	if info, err := in.file.Stat(); c.Size == 0 || err == nil && info.Size() <= c.Size && !isCompressed(in.name) {
		return false
	}
	sum, _ := in.checksum(c.Size)
	return sum == c.After
}

func (r *run) commitInPlace(t *task, job *Job, past history, next conversion) (string, error) {
	if err := r.commitSides(job); err != nil || next.After == next.Before {
		return "unchanged", err
	}
	if r.DryRun {
		return "would be converted", nil
	}
	// The history goes first. A rerun looks in it for the file's checksum, so
	// it does the right thing wherever a kill falls.
	if err := append(past, next).save(&r.files, t.output.path); err != nil {
		return "", cannotWrite(historyPath(t.output.path), err)
	}
	outcome, err := r.replace(t, job)
	return outcome, cannotWrite(t.name, err)
}

func (r *run) replace(t *task, job *Job) (outcome string, err error) {
	path := t.output.path
	outcome, backup := "converted", ""
	if !r.NoBackup {
		if backup, err = r.files.Backup(path); err != nil {
			return "", cannotWrite(t.name+safefile.BackupSuffix, err)
		}
		outcome += ", original in " + filepath.Base(backup)
	}
	if runtime.GOOS == "windows" { // which replaces no open file; elsewhere our lock must last
		job.input.Close()
	}
	unchanged := func() error { return safefile.Unchanged(path, t.info) }
	err = job.output.staged.CommitDurably(unchanged)
	if err != nil && backup != "" && unchanged() == nil {
		os.Remove(backup)
	}
	return outcome, err
}
