package wwise

import (
	"io"
	"slices"
	"strconv"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/audio"
)

const (
	module = "/Script/AkAudio"
	// maxMediumProperties bounds the bytes before a medium's bulks. It has next to no properties.
	maxMediumProperties = 64 << 10
	// emptyMediumSize is that of an export with no properties and a list of no bulks.
	emptyMediumSize = 16
)

var (
	// MediumClass is that of an export which holds one medium, from Wwise 2019.2 to 2021.
	MediumClass = asset.NewNativeClasses(module, "AkMediaAssetData")
	// In those versions, the exports of bankClasses end in a bank.
	bankClasses = asset.NewNativeClasses(module,
		"AkAssetData", "AkAssetDataWithMedia", "AkAssetDataSwitchContainer", "AkAudioEventData", "AkInitBankAssetData")
	// From Wwise 2024, these may have any number of banks and media.
	eventClasses = asset.NewNativeClasses(module, "AkAudioEvent", "AkAuxBus", "AkInitBank")
	libraryClass = asset.NewNativeClasses("/Script/WwisePackaging", "WwiseAssetLibrary")
)

// FindMedium returns the .wem of an export of MediumClass.
func FindMedium(job *asset.Job, p *asset.Package, export int) (*io.SectionReader, error) {
	r := p.ReadExport(export)
	if err := r.Err(); err != nil {
		return nil, err
	}
	for start := range min(r.Size(), maxMediumProperties) {
		r.Restart(start)
		bulks, found := readMediumBulks(r)
		if asset.IsReadError(r.Err()) {
			return nil, r.Err()
		}
		if found {
			return joinBulks(job, p, bulks)
		}
	}
	if r.Size() <= emptyMediumSize {
		return nil, audio.ErrNoAudio
	}
	return nil, audio.Damaged("its list of Wwise data is in no known form; the game may have changed it")
}

// readMediumBulks tries a list that ends the export. It leaves out a prefetch.
func readMediumBulks(r *asset.ExportReader) (whole []asset.Bulk, found bool) {
	count := r.U32()
	if count != 1 && count != 2 {
		return nil, false
	}
	for range count {
		isPrefetch := r.Bool32()
		bulk := r.Bulk()
		if bulk.Count != bulk.StoredSize && !bulk.IsCompressed() {
			return nil, false
		}
		if !isPrefetch {
			whole = append(whole, bulk)
		}
	}
	return whole, r.Err() == nil && r.Len() == 0
}

func joinBulks(job *asset.Job, p *asset.Package, bulks []asset.Bulk) (*io.SectionReader, error) {
	var ranges []asset.Range
	for _, bulk := range bulks {
		payload, err := job.OpenBulk(p, bulk)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, audio.Whole(payload))
	}
	return asset.Concat(ranges...), nil
}

func packagedBulks(p *asset.Package) (bulks []asset.Bulk, err error) {
	// maxBanks bounds the searches of one package, which has a bank for each language.
	const maxBanks = 64
	holders := bankClasses.Exports(p)
	if p.HasBulkTable() {
		holders = slices.Concat(eventClasses.Exports(p), libraryClass.Exports(p), holders)
		holders = holders[:min(len(holders), 1)] // the table is that of the whole package
	}
	if len(holders) > maxBanks {
		return nil, audio.Unsupported("it has %d banks, and the limit is %d", len(holders), maxBanks)
	}
	for _, export := range holders {
		more, err := p.ExportBulks(export)
		if err != nil {
			return nil, err
		}
		bulks = append(bulks, more...)
	}
	return bulks, nil
}

// PackagedMedia lists the media in the bulks of an event, a bank or an asset
// library. Those in a bank have their ids. The others' ids are in properties that
// need mappings, so they are named "bulk-" and their place among the bulks.
func PackagedMedia(job *asset.Job, p *asset.Package) ([]Medium, error) {
	bulks, err := packagedBulks(p)
	if err != nil {
		return nil, err
	}
	var list mediaList
	if err := list.reserve(int64(len(bulks))); err != nil {
		return nil, err
	}
	// partial says that the last medium is cut short: the next bulk is the whole of it, or the rest.
	partial := false
	for i, bulk := range bulks {
		payload, err := job.OpenBulk(p, bulk)
		if err != nil {
			return nil, err
		}
		head, err := audio.Head(payload, 8)
		if err != nil {
			return nil, err
		}
		magic := string(head[:min(len(head), len(bankMagic))])
		last := len(list.media) - 1
		switch {
		case magic == bankMagic:
			err = list.addBank(payload, 0)
		case magic == riffMagic:
			list.media = append(list.media, Medium{"bulk-" + strconv.Itoa(i), payload})
		case partial:
			list.media[last].Data = asset.Concat(audio.Whole(list.media[last].Data), audio.Whole(payload))
		}
		if err != nil {
			return nil, err
		}
		partial = magic == riffMagic && len(head) == 8 && int64(le.Uint32(head[4:])) > payload.Size()-8
	}
	return list.media, nil
}
