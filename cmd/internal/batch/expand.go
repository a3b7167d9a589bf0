package batch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var errNoMatch = errors.New("no input file matches")

// expand turns the arguments into files. It reports whether they could have been several.
func (r *run) expand() (sources []source, several bool) {
	if len(r.Inputs) == 0 {
		return []source{newSource(standardStream, "")}, false
	}
	// A shell may have expanded a pattern, so names too are filtered, unless the
	// user is plainly after a backup or rejects.
	skipOwn := r.unattended() || slices.ContainsFunc(r.Inputs, func(arg string) bool { return !isOwnName(arg) })
	skipTemporary := r.unattended() && slices.ContainsFunc(r.Inputs, func(arg string) bool { return !isTemporary(arg) })
	for _, arg := range r.Inputs {
		named := newSource(arg, filepath.Base(arg))
		switch {
		case named.err != nil && !inArchive(arg) && strings.ContainsAny(arg, "*?[{"):
			folder, pattern := splitPattern(arg)
			sources, several = append(sources, r.match(arg, folder, pattern, skipOwn)...), true
		case skipOwn && isOwnName(arg), len(r.Inputs) > 1 && (r.isOwnLog(arg) || r.isTableOutDir(arg)):
			r.notef("%s: passed over, as flatiron's own work", arg)
		case skipTemporary && named.isRegular() && isTemporary(arg):
			r.notef("%s: passed over, as a temporary or system file", arg)
		case named.err == nil && named.info.IsDir():
			found := r.match(arg, arg, "*", true)
			if len(r.Inputs) == 1 || !errors.Is(found[0].err, errNoMatch) || !r.isOwnFolder(arg) {
				sources, several = append(sources, found...), true
			}
		default:
			sources = append(sources, named)
		}
	}
	if len(sources) == 0 {
		sources = []source{{name: strings.Join(r.Inputs, " "), err: errNoMatch}}
	}
	files := sources
	sources = nil
	for _, file := range files {
		sources = append(sources, file.unpack(r.InPlace)...)
	}
	return sources, several || len(sources) > 1
}

// splitPattern takes as much as it can for a folder's name, which may well hold brackets.
func splitPattern(arg string) (folder, pattern string) {
	folder, pattern = filepath.Dir(arg), filepath.Base(arg)
	for folder != filepath.Dir(folder) && !isFolder(folder) {
		folder, pattern = filepath.Dir(folder), filepath.Base(folder)+"/"+pattern
	}
	return folder, pattern
}

func (r *run) match(arg, folder, pattern string, skipOwn bool) (sources []source) {
	options := []doublestar.GlobOption{doublestar.WithNoFollow()}
	if namesIgnoreCase {
		options = append(options, doublestar.WithCaseInsensitive())
	}
	tree := &folderTree{root: folder, skip: r.isTableOutDir, showHidden: strings.HasPrefix(filepath.Base(pattern), ".")}
	matches, err := doublestar.Glob(tree, pattern, options...)
	if err != nil {
		return []source{{name: arg, err: err}}
	}
	slices.Sort(matches)
	for _, match := range matches {
		found := newSource(filepath.Join(folder, match), filepath.FromSlash(match))
		if (found.isRegular() || found.err != nil) && (!skipOwn || !r.passesOver(found.name)) {
			sources = append(sources, found)
		}
	}
	if sources = append(sources, tree.unreadable...); len(sources) == 0 {
		return []source{{name: arg, err: errNoMatch}}
	}
	return sources
}

// A folderTree is the file system as patterns see it. Unlike os.DirFS it takes
// names that are not UTF-8, and one unreadable folder hides no other.
type folderTree struct {
	root       string
	skip       func(folder string) bool
	showHidden bool
	unreadable []source
}

func (t *folderTree) Open(name string) (fs.File, error) { return os.Open(filepath.Join(t.root, name)) }

func (t *folderTree) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(filepath.Join(t.root, name))
}

func (t *folderTree) ReadDir(name string) ([]fs.DirEntry, error) {
	folder := filepath.Join(t.root, name)
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrPermission) && !slices.ContainsFunc(t.unreadable, func(s source) bool { return s.name == folder }) {
		t.unreadable = append(t.unreadable, source{name: folder, err: err})
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		hidden := strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() {
			return hidden || t.skip(filepath.Join(folder, entry.Name()))
		}
		return hidden && !t.showHidden
	}), err
}
