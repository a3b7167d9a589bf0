package batch

import (
	"cmp"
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

// A conversion is one in-place rewrite of a file.
type conversion struct {
	Before checksum `json:"before"`
	After  checksum `json:"after"`
	// Size is the length of what After sums. It shows when a converted file has been appended to.
	Size     int64    `json:"size,omitempty"`
	Settings []string `json:"settings"`
}

// A history is the conversions that made a file what it is, oldest first.
type history []conversion

type historyFile struct {
	Version     int     `json:"version"`
	Conversions history `json:"conversions"`
}

// hashSettings keeps the settings' values, which may be private, off the disk.
func hashSettings(settings []string) []string {
	hashed := make([]string, len(settings))
	for i, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		hashed[i] = name + "=" + string(checksumOf(xxhash.Sum64String(value)))
	}
	slices.Sort(hashed)
	return hashed
}

func historyPath(path string) string {
	return filepath.Join(filepath.Dir(path), historyFolder, filepath.Base(path)+historySuffix)
}

// loadHistory reads what is filed under a name in folder, for the input that file describes.
// Where several users have a history of it, the newest counts.
func loadHistory(folder, name string, file fs.FileInfo) (history, error) {
	var newest string
	var saved time.Time
	for _, hidden := range safefile.HiddenFolders(filepath.Join(folder, historyFolder), file) {
		path := filepath.Join(hidden, name+historySuffix)
		if safefile.IsUntrusted(path, folder, file) {
			continue
		}
		if info, err := os.Stat(path); err != nil {
			newest = cmp.Or(newest, path)
		} else if info.ModTime().After(saved) {
			newest, saved = path, info.ModTime()
		}
	}
	data, err := os.ReadFile(newest)
	if newest == "" || errors.Is(err, fs.ErrNotExist) {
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
			"  if it was not, add --again", newest, err)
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

// save files the history under the name of the file, and under the checksum of its content.
func (h history) save(files *safefile.Group, file destination) error {
	folder, err := safefile.MakeHiddenFolder(filepath.Join(filepath.Dir(file.path), historyFolder), file.access)
	if err != nil {
		return err
	}
	write := func(name string, commit func(*safefile.File) error) error {
		staged, err := files.Create(filepath.Join(folder, name+historySuffix), file.access)
		if err != nil {
			return err
		}
		defer staged.Discard()
		if err := json.NewEncoder(staged).Encode(historyFile{historyVersion, h}); err != nil {
			return err
		}
		return commit(staged)
	}
	// This copy is optional, and a file with the same content may be writing it just now.
	_ = write(string(h[len(h)-1].After), (*safefile.File).Commit)
	return write(filepath.Base(file.path), (*safefile.File).CommitDurably)
}

// pruneHistories forgets files that are gone and were converted long ago.
func pruneHistories(tasks []*task) {
	pruned := map[string]bool{}
	for _, t := range tasks {
		folder := filepath.Dir(t.output.path)
		if !t.isRegular() || pruned[folder] {
			continue
		}
		pruned[folder] = true
		for _, hidden := range safefile.HiddenFolders(filepath.Join(folder, historyFolder), t.info) {
			pruneFolder(hidden)
		}
	}
}

func pruneFolder(hidden string) {
	if info, err := os.Lstat(hidden); err != nil || !info.IsDir() { // a link could lead to another folder's history
		return
	}
	entries, _ := os.ReadDir(hidden)
	for _, entry := range entries {
		name, ours := strings.CutSuffix(entry.Name(), historySuffix)
		if info, err := entry.Info(); !ours || err != nil || time.Since(info.ModTime()) < historyLife {
			continue
		}
		if _, err := os.Lstat(filepath.Join(filepath.Dir(hidden), name)); errors.Is(err, fs.ErrNotExist) {
			os.Remove(filepath.Join(hidden, entry.Name()))
		}
	}
}
