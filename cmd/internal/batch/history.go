package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
)

// Later releases must keep reading these files. docs/batches.md describes them.
const (
	historyFolder  = ".flatiron"
	historySuffix  = ".history"
	historyVersion = 1
	// historyLife lets a file be moved away and brought back.
	historyLife = 90 * 24 * time.Hour
)

// A checksum is an XXH64 in hexadecimal.
type checksum string

func checksumOf(sum uint64) checksum { return checksum(fmt.Sprintf("%016x", sum)) }

// A conversion is one in-place rewrite of a file.
type conversion struct {
	Before checksum `json:"before"`
	After  checksum `json:"after"`
	// Size is the length of what After sums. By it we know a converted file that has grown.
	Size     int64    `json:"size,omitempty"`
	Settings []string `json:"settings"`
}

// A history is the conversions that made a file what it is, oldest first.
type history []conversion

type historyFile struct {
	Version     int     `json:"version"`
	Conversions history `json:"conversions"`
}

// fingerprints keeps the settings' values, which may be private, off the disk.
func fingerprints(settings []string) []string {
	prints := make([]string, len(settings))
	for i, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		prints[i] = name + "=" + string(checksumOf(xxhash.Sum64String(value)))
	}
	slices.Sort(prints)
	return prints
}

func historyPath(path string) string {
	return filepath.Join(filepath.Dir(path), historyFolder, filepath.Base(path)+historySuffix)
}

func loadHistory(path string) (history, error) {
	data, err := os.ReadFile(historyPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var stored historyFile
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err == nil && stored.Version != historyVersion {
		err = fmt.Errorf("it has version %d, and this flatiron knows version %d", stored.Version, historyVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell from %s whether the file was already converted: %w\n"+
			"  if it was not, add --again", historyPath(path), err)
	}
	return stored.Conversions, nil
}

// leadingTo returns what led to the given content: nothing, for a fresh file.
func (h history) leadingTo(content checksum) history {
	for len(h) > 0 && h[len(h)-1].After != content {
		h = h[:len(h)-1]
	}
	// When the last conversion brought back earlier content, it undid those between.
	if undone := slices.IndexFunc(h, func(c conversion) bool { return c.Before == content }); undone >= 0 {
		return slices.Concat(h[:undone], h[len(h)-1:])
	}
	return h
}

func (h history) includes(next conversion) bool {
	return slices.ContainsFunc(h, func(c conversion) bool { return slices.Equal(c.Settings, next.Settings) })
}

// admits refuses what may be an earlier command with a flag added or changed.
func (h history) admits(next conversion) error {
	for _, earlier := range h {
		for _, setting := range next.Settings {
			if slices.Contains(earlier.Settings, setting) {
				name, _, _ := strings.Cut(setting, "=")
				return fmt.Errorf("already converted by a different command with the same --%s, so it was left alone\n"+
					"  start from the original, or add --again if this command is a further step", name)
			}
		}
	}
	return nil
}

// save files the history under the name of the file, and under the checksum of its content.
func (h history) save(files *safefile.Group, path string) error {
	if err := safefile.MakeHiddenFolder(filepath.Dir(historyPath(path))); err != nil {
		return err
	}
	// This copy is a courtesy, and a twin of the file may be writing it just now.
	_ = h.write(files, filepath.Join(filepath.Dir(path), string(h[len(h)-1].After)), (*safefile.File).Commit)
	return h.write(files, path, (*safefile.File).CommitDurably)
}

func (h history) write(files *safefile.Group, path string, commit func(*safefile.File) error) error {
	file, err := files.Create(historyPath(path))
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := json.NewEncoder(file).Encode(historyFile{historyVersion, h}); err != nil {
		return err
	}
	return commit(file)
}

// pruneHistories forgets files that are gone and were converted long ago.
func pruneHistories(tasks []*task) {
	pruned := map[string]bool{}
	for _, t := range tasks {
		folder := filepath.Dir(t.output.path)
		if t.output.path == "" || pruned[folder] {
			continue
		}
		pruned[folder] = true
		entries, _ := os.ReadDir(filepath.Join(folder, historyFolder))
		for _, entry := range entries {
			name, ours := strings.CutSuffix(entry.Name(), historySuffix)
			if info, err := entry.Info(); !ours || err != nil || time.Since(info.ModTime()) < historyLife {
				continue
			}
			if _, err := os.Lstat(filepath.Join(folder, name)); errors.Is(err, fs.ErrNotExist) {
				os.Remove(historyPath(filepath.Join(folder, name)))
			}
		}
	}
}
