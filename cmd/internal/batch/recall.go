package batch

import (
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

var errAppended = errors.New("the file was converted earlier and has been added to since, so it was left alone\n" +
	"  part the new records from the old, or add --again to convert all of it")

// recall finds the conversions that made the input what it is, and any reason to doubt that next should follow.
func (r *run) recall(ctx context.Context, t *task, in *input, next conversion) (past history, doubt error) {
	path := t.output.path
	stored, err := loadHistory(path)
	if err != nil {
		return nil, err
	}
	if past = stored.leadingTo(next.Before); len(past) > 0 {
		return past, past.admits(next)
	}
	past = historyByContent(path, next.Before)
	if past == nil && stored == nil {
		past = r.historyByBackup(ctx, path, next)
	}
	switch {
	case len(past) > 0:
		if !r.DryRun { // under its new name it is remembered for as long as it stays
			_ = past.save(&r.files, path)
		}
		return past, past.admits(next)
	case len(stored) > 0 && in.beginsWith(stored[len(stored)-1]):
		return nil, errAppended
	}
	return nil, nil
}

// historyByContent knows a result that was renamed, copied, or moved to a folder below.
func historyByContent(path string, content checksum) history {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		if h, _ := loadHistory(filepath.Join(folder, string(content))); h != nil {
			return h.leadingTo(content)
		}
	}
	return nil
}

// historyByBackup knows a result that was copied with its backup, but without
// the hidden folder: converting the backup gives the file.
func (r *run) historyByBackup(ctx context.Context, path string, next conversion) history {
	name, number := safefile.LastBackup(path)
	if number == 0 {
		return nil
	}
	backup := &task{source: newSource(name, name)}
	if !backup.isRegular() {
		return nil
	}
	trial := r.newJob(backup)
	trial.Notes, trial.output.digest = io.Discard, xxhash.New()
	if r.Rejects != "" {
		trial.Rejects = io.Discard
	}
	var err error
	if trial.input, err = backup.open(false, new(atomic.Int64)); err != nil {
		return nil
	}
	defer trial.input.Close()
	earlier := conversion{After: next.Before, Settings: next.Settings}
	earlier.Before, err = trial.input.checksum(math.MaxInt64)
	if err != nil || earlier.Before == earlier.After || r.call(ctx, trial) != nil || checksumOf(trial.output.digest.Sum64()) != earlier.After {
		return nil
	}
	return history{earlier}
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
