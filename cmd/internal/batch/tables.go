package batch

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/parse/record"
)

func (o *Options) tableExtension() string { return cmp.Or(o.Extension, ".csv") }

// TableFile adds a named file to the split folder, and returns the path that it will have when the job succeeds.
func (j *Job) TableFile(name string) (file io.WriteCloser, path string, err error) {
	s := j.split
	name += s.run.tableExtension()
	path = filepath.Join(s.folder, name)
	if err := s.run.checkTableFile(path); err != nil {
		return nil, "", writeError{path, err}
	}
	s.tables = append(s.tables, name)
	file, err = s.create(name)
	return file, path, err
}

// checkTableFile does for a name that only the data gives what checkCollisions does for the rest.
func (r *run) checkTableFile(path string) error {
	if isFolder(path) {
		return fmt.Errorf("%s is a folder", path)
	}
	r.checkingTable.Lock()
	defer r.checkingTable.Unlock()
	c := r.inputRoles()
	for _, other := range []string{r.Log, r.LoadScript, r.Summary, r.Rejects, r.Report} {
		if other != "" {
			c.roles[c.paths.key(other)] = "another output"
		}
	}
	return c.write(destination{name: path}, "a table")
}

// commitTables moves the tables into a folder that is already there.
func (s *splitter) commitTables() error {
	for _, name := range s.tables {
		if err := safefile.Rename(filepath.Join(s.staging, name), filepath.Join(s.folder, name)); err != nil {
			return err
		}
	}
	s.run.tell("", s.otherTables(s.tables))
	return nil
}

// otherTables lists the files in the folder that this job did not write, which could be taken for its own.
// In a batch the folder is one input's own, and so they are set aside.
func (s *splitter) otherTables(written []string) (note string) {
	const mostShown = 5
	entries, _ := os.ReadDir(s.folder)
	r, shown := s.run, 0
	for _, entry := range entries {
		path := filepath.Join(s.folder, entry.Name())
		switch {
		case filepath.Ext(path) != r.tableExtension() || slices.Contains(written, entry.Name()) || r.checkTableFile(path) != nil:
		case r.several:
			note += r.setAside(path, func() error { return safefile.Rename(path, path+staleSuffix) })
		case shown < mostShown:
			note += record.Printable(path) + " is not from this run, and was left in place\n"
			shown++
		}
	}
	return note
}

// tableSeries gives each input of a batch a folder of its own.
func (r *run) tableSeries(relative string) series {
	if r.several {
		return series{folder: filepath.Join(r.SplitDir, cmp.Or(stem(relative), relative))}
	}
	return series{folder: filepath.Clean(r.SplitDir)}
}
