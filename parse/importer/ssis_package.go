package importer

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// The limits on an SSIS package.
const (
	maxPackageSize  = 64 << 20
	maxPackageDepth = 1000
)

// LoadPackage returns the importer that a flat-file connection manager in an
// SSIS .dtsx or .conmgr file describes. The name picks one of several, and may
// otherwise be empty.
//
// Packages hold connection strings and passwords. Only the layout and the types are kept, and
// errors quote nothing but the names of flat-file connection managers.
func LoadPackage(r io.Reader, name string) (*Importer, error) {
	limited := &io.LimitedReader{R: r, N: maxPackageSize + 1}
	found, components, err := readPackage(limited)
	if limited.N == 0 {
		return nil, fmt.Errorf("the package is larger than %d MiB", maxPackageSize>>20)
	}
	if err != nil {
		return nil, err
	}
	chosen, err := pick(found, name)
	if err != nil {
		return nil, err
	}
	name = chosen.setting("ObjectName")
	m, err := newManager(chosen.Inner, flows(components, chosen))
	if err != nil {
		return nil, fmt.Errorf("connection manager %q: %w", name, err)
	}
	return m.importer(strconv.Quote(name)), nil
}

// An element is a connection manager or a column. Packages from before SSIS
// 2012 keep its settings in Property children, and later ones in attributes.
type element struct {
	Attributes []xml.Attr `xml:",any,attr"`
	Properties []struct {
		Name  string `xml:"Name,attr"`
		Value string `xml:",chardata"`
	} `xml:"Property"`
}

type outerManager struct {
	element
	Inner innerManager `xml:"ObjectData>ConnectionManager"`
}

type innerManager struct {
	element
	OldColumns []element `xml:"FlatFileColumn"`
	Columns    []element `xml:"FlatFileColumns>FlatFileColumn"`
}

func (e element) setting(name string) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	for _, property := range e.Properties {
		if property.Name == name {
			return property.Value
		}
	}
	return ""
}

// readPackage finds the flat-file connection managers, and the steps of the data flows.
func readPackage(r io.Reader) (found []outerManager, components []component, err error) {
	buffered := bufio.NewReader(r)
	start, _ := buffered.Peek(4)
	encoding, _ := scan.EncodingByBOM(start)
	raw := xml.NewDecoder(encoding.NewReader(buffered))
	raw.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	decoder := xml.NewTokenDecoder(&depthLimiter{Decoder: raw})
	for {
		token, err := decoder.Token()
		if tag, ok := token.(xml.StartElement); ok && tag.Name.Local == "ConnectionManager" {
			var outer outerManager
			err = decoder.DecodeElement(&outer, &tag)
			if kind := outer.setting("CreationName"); kind == "FLATFILE" || kind == "MULTIFLATFILE" {
				found = append(found, outer)
			}
		} else if ok && tag.Name.Local == "component" {
			components = append(components, component{})
			err = decoder.DecodeElement(&components[len(components)-1], &tag)
		}
		switch _, unreadable := errors.AsType[*fs.PathError](err); {
		case errors.Is(err, io.EOF):
			return found, components, nil
		case unreadable, errors.Is(err, errTooDeep):
			return nil, nil, err
		case err != nil:
			// The parser's own message may quote the package.
			line, _ := raw.InputPos()
			return nil, nil, fmt.Errorf("not an SSIS package: the XML breaks on line %d", line)
		}
	}
}

var errTooDeep = errors.New("the package's elements are nested too deeply")

// A depthLimiter refuses elements that are nested past the limit.
type depthLimiter struct {
	*xml.Decoder
	depth int
}

func (s *depthLimiter) Token() (xml.Token, error) {
	token, err := s.RawToken()
	switch token.(type) {
	case xml.StartElement:
		if s.depth++; s.depth > maxPackageDepth {
			return nil, errTooDeep
		}
	case xml.EndElement:
		s.depth--
	}
	return token, err
}

func pick(found []outerManager, name string) (outerManager, error) {
	var names []string
	for _, outer := range found {
		names = append(names, outer.setting("ObjectName"))
	}
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	switch {
	case len(found) == 0:
		return outerManager{}, errors.New("no flat-file connection manager is in it; a project keeps shared ones in .conmgr files, and an encrypted package shows none")
	case name == "" && len(found) == 1:
		return found[0], nil
	case name == "":
		return outerManager{}, record.WithHint(errors.New("the package has several flat-file connection managers"), "pick one with %v: %q", record.OptManager, names)
	case at < 0:
		return outerManager{}, fmt.Errorf("the package has no flat-file connection manager %q; it has %q", name, names)
	}
	return found[at], nil
}
