package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"github.com/segmentio/asm/ascii"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

var errAppended = errors.New("the file was converted earlier and has been added to since, so it was left alone\n" +
	"  part the new records from the old, or add --again to convert all of it")

// findHistory finds the conversions that made the input what it is, and any reason to refuse next.
func (r *run) findHistory(ctx context.Context, t *task, in *input, next conversion) (past history, refusal error) {
	path := t.output.path
	stored, err := loadHistory(filepath.Dir(path), filepath.Base(path), t.info)
	if err != nil {
		return nil, err
	}
	if past = stored.leadingTo(next.Before); len(past) == 0 {
		if past = historyByContent(path, t.info, next.Before); past == nil && stored == nil {
			past = r.historyByBackup(ctx, t, next)
		}
		if len(past) > 0 && !r.DryRun { // under its new name it is remembered for as long as it stays
			_ = past.save(&r.files, t.output)
		}
	}
	switch {
	case len(past) > 0:
		return past, past.checkNext(next, hashSettings(r.Reading))
	case len(stored) > 0 && in.beginsWith(stored[len(stored)-1]):
		return nil, errAppended
	}
	return nil, nil
}

// checkNext refuses what may be an earlier command with a flag added or changed,
// and reading settings that may describe the original rather than the result.
func (h history) checkNext(next conversion, reading []string) error {
	const advice = ", so it was left alone\n  start from the original, or add --again if this command is a further step"
	for _, setting := range next.Settings {
		name, _, _ := strings.Cut(setting, "=")
		if slices.ContainsFunc(h, func(c conversion) bool { return slices.Contains(c.Settings, setting) }) {
			return fmt.Errorf("already converted by a different command with the same --%s%s", name, advice)
		}
		if slices.Contains(reading, setting) && !h.keepsTrue(setting) {
			return fmt.Errorf("already converted, and --%s may describe the original rather than this file%s", name, advice)
		}
	}
	return nil
}

var (
	toCSV = hashSettings([]string{"to=csv"})[0]
	// csvReading is true of whatever --to csv writes.
	csvReading = hashSettings([]string{"delimiter=,", `quote="`, "escape=double", "newline=\r\n", "header=true"})
	// keptReading names what a conversion changes only when it is told to.
	keptReading = []string{"delimiter", "quote", "newline", "null", "header", "no-header", "fields", "trim", "skip-empty"}
)

// keepsTrue reports whether a reading setting still describes the converted file: either
// a step wrote the file that way, or no step can have changed what the setting describes.
func (h history) keepsTrue(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	for _, c := range slices.Backward(h) {
		switch {
		case c.sets("to-" + name):
			return slices.Contains(c.Settings, "to-"+setting)
		case c.sets("to"):
			return slices.Contains(c.Settings, toCSV) && slices.Contains(csvReading, setting)
		case c.sets("to-widths"), c.sets(name):
			return false
		}
	}
	return slices.Contains(keptReading, name)
}

func (c conversion) sets(name string) bool {
	return slices.ContainsFunc(c.Settings, func(setting string) bool { return strings.HasPrefix(setting, name+"=") })
}

// checkEncoding refuses to decode UTF-8 as something else. It needs no history,
// so it also saves a result that has been edited or moved.
func (r *run) checkEncoding(in *input) error {
	if !(conversion{Settings: r.Reading}).sets("encoding") {
		return nil
	}
	var text asciiWriter
	if _, err := io.Copy(&text, transform.NewReader(in, encoding.UTF8Validator)); err == nil && text.other {
		return errors.New("the file is valid UTF-8, as after an earlier conversion, and --encoding would garble it, so it was left alone\n" +
			"  leave out --encoding, or add --again if the file really has that encoding")
	}
	return in.rewind()
}

// An asciiWriter notes whether it was given anything other than ASCII.
type asciiWriter struct{ other bool }

func (w *asciiWriter) Write(p []byte) (int, error) {
	w.other = w.other || !ascii.Valid(p)
	return len(p), nil
}

// historyByContent recognizes a result that was renamed, copied, or moved to a folder below.
func historyByContent(path string, file fs.FileInfo, content checksum) history {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		if h, _ := loadHistory(folder, string(content), file); h != nil {
			return h.leadingTo(content)
		}
	}
	return nil
}

// historyByBackup recognizes a result that was copied with its backup, but without
// the hidden folder: converting the backup gives the file.
func (r *run) historyByBackup(ctx context.Context, t *task, next conversion) history {
	name, number := safefile.LastBackup(t.output.path)
	if number == 0 || safefile.IsUntrusted(name, filepath.Dir(name), t.info) {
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
