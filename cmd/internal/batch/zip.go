package batch

import (
	"archive/zip"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/klauspost/compress/flate"

	"github.com/flatiron/flatiron/parse/record"
)

const zipSuffix = ".zip"

var (
	errWorkbook = fmt.Errorf("this is an Excel workbook or other Office file, %w; save the sheet as CSV", record.ErrNotFlat)
	errInPlace  = fmt.Errorf("this is a ZIP archive, %w, and cannot be rewritten in place; use --out-dir DIR", record.ErrNotFlat)
)

// cutMember splits a name such as orders.zip/march.csv.
func cutMember(name string) (archive, member string, ok bool) {
	for archive = name; archive != filepath.Dir(archive); archive = filepath.Dir(archive) {
		if hasAnySuffix(archive, zipSuffix) && isRegularFile(archive) {
			member, _ = filepath.Rel(archive, name)
			return archive, member, true
		}
	}
	return "", "", false
}

// Unarchived returns a name for a text file beside an archive or one of its members. Other names stay.
func Unarchived(name string) string {
	archive, member, ok := cutMember(name)
	switch {
	case !ok:
		return name
	case member == ".":
		return loneName(archive, ".csv")
	}
	return filepath.Join(filepath.Dir(archive), filepath.Base(member))
}

// loneName names an only member after its archive, since the members of a daily feed often share one name.
func loneName(archive, member string) string {
	name, extension := strings.TrimSuffix(archive, filepath.Ext(archive)), path.Ext(member)
	if hasAnySuffix(name, strings.ToLower(extension)) {
		return name
	}
	return name + extension
}

// unpack returns the members of an archive, or the one that the source names. Any other source stands for itself.
func (s source) unpack(inPlace bool) []source {
	wanted := ""
	if s.err != nil {
		if archive, member, ok := cutMember(s.name); ok {
			s, wanted = newSource(archive, filepath.Base(archive)), filepath.Join(archive, member)
		}
	}
	if !s.isRegular() || !hasAnySuffix(s.name, zipSuffix) {
		return []source{s}
	}
	files, err := tablesIn(s)
	if inPlace && err == nil {
		err = errInPlace
	}
	if err != nil {
		s.refusal = err
		return []source{s}
	}
	var members []source
	for _, f := range files {
		m, name := s, filepath.FromSlash(f.Name)
		m.archive, m.member = s.name, f
		m.name, m.relative = filepath.Join(s.name, name), filepath.Join(strings.TrimSuffix(s.relative, filepath.Ext(s.relative)), name)
		if wanted != "" && m.name != wanted {
			continue
		}
		if len(files) == 1 {
			m.name, m.relative = s.name, loneName(s.relative, f.Name)
		}
		if f.Flags&1 != 0 {
			m.refusal = errors.New("it is encrypted; unpack it with its password first")
		}
		members = append(members, m)
	}
	if members == nil {
		return []source{{name: wanted, err: errors.New("the archive has no such member")}}
	}
	return members
}

// tablesIn lists an archive's files, less those that a folder's listing would pass over.
func tablesIn(s source) (files []*zip.File, err error) {
	archive, err := zip.NewReader(fileAt(s.name), s.info.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, damaged(err)
	}
	// This decoder is quicker than the standard one, and the buffer spares fileAt most of its opening.
	archive.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser { return flate.NewReader(bufio.NewReaderSize(r, 64<<10)) })
	seen := map[string]bool{}
	for _, f := range archive.File {
		// Some Windows programs write backslashes.
		f.Name = strings.ReplaceAll(f.Name, `\`, "/")
		name := path.Clean(f.Name)
		switch {
		case name == "[Content_Types].xml", name == "META-INF/manifest.xml":
			return nil, errWorkbook
		case f.Mode().IsDir():
		case !filepath.IsLocal(filepath.FromSlash(name)) || name == "." || strings.ContainsFunc(name, unicode.IsControl):
			return nil, fmt.Errorf("the archive's member %q has a name that leads outside its folder, or is no file's", f.Name)
		case !f.Mode().IsRegular():
			return nil, fmt.Errorf("the archive's member %q is a link or a device", f.Name)
		case isTemporary(name), isOwnName(name), strings.Contains("/"+name, "/."):
		case seen[name]:
			return nil, fmt.Errorf("the archive has two members named %q", name)
		default:
			files, seen[name] = append(files, f), true
		}
	}
	if files == nil {
		return nil, errors.New("the archive holds no files to read")
	}
	slices.SortFunc(files, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	return files, nil
}

// fileAt opens its file for each read, so that listing many archives keeps none of them open.
type fileAt string

func (name fileAt) ReadAt(p []byte, at int64) (int, error) {
	file, err := os.Open(string(name))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, at)
}

func openMember(f *zip.File) (io.ReadCloser, error) {
	member, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("it is compressed by method %d, and only Deflate is read; unpack it first", f.Method)
	} else if err != nil {
		return nil, damaged(err)
	}
	return decompressor{member}, nil
}

func inArchive(name string) bool {
	_, _, ok := cutMember(name)
	return ok
}
