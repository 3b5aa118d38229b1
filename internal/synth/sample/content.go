package main

import (
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

const (
	texts    = "/Game/Text/Strings"
	portrait = "/Game/Characters/Keeper/Portrait"
	icons    = "/Game/UI/Icons"
)

func item(id, title, rarity string, price int32, weight float32, tags ...string) assets.Row {
	return assets.Row{Name: id, Fields: assets.Fields{
		{Name: "Title", Value: assets.Text{Namespace: "Items", Key: id, Source: title}},
		{Name: "Rarity", Value: assets.Enum{Type: "ERarity", Member: rarity}},
		{Name: "Cost", Value: assets.Struct{Type: "Cost", Fields: assets.Fields{
			{Name: "Currency", Value: assets.Name("Embers")},
			{Name: "Price", Value: assets.Int(price)},
		}}},
		{Name: "Weight", Value: assets.Float(weight)},
		{Name: "Tags", Value: assets.Tags(tags)},
		{Name: "Icon", Value: assets.Object(assets.PathOf(icons))},
	}}
}

func items(stormPrice int32, more ...assets.Row) assets.Package {
	return assets.DataTable("/Game/Data/Items", "ItemRow", append([]assets.Row{
		item("StormLantern", "Storm Lantern", "Rare", stormPrice, 1.5, "Light", "Weatherproof"),
		item("TallowCandle", "Tallow Candle", "Common", 5, 0.1, "Light"),
		item("BrassCompass", "Brass Compass", "Uncommon", 75, 0.3, "Tool"),
	}, more...))
}

func patchedItems() assets.Package {
	return items(160, item("SignalFlare", "Signal Flare", "Uncommon", 40, 0.2, "Light", "Thrown"))
}

func enemies(mothDamage int32) assets.Package {
	enemy := func(id string, health, damage int32, drops ...assets.Name) assets.Row {
		return assets.Row{Name: id, Fields: assets.Fields{
			{Name: "Title", Value: assets.TableText{Table: assets.PathOf(texts), Key: id}},
			{Name: "Health", Value: assets.Int(health)},
			{Name: "Damage", Value: assets.Int(damage)},
			{Name: "Drops", Value: assets.ArrayOf(drops...)},
		}}
	}
	return assets.DataTable("/Game/Data/Enemies", "EnemyRow", []assets.Row{
		enemy("Moth", 12, mothDamage, "TallowCandle"),
		enemy("FogHound", 90, 14, "BrassCompass", "TallowCandle"),
	})
}

func moddedEnemies() assets.Package { return enemies(0) }

func basePackages() []assets.Package {
	return []assets.Package{
		items(200),
		enemies(3),
		assets.StringTable(texts, "Strings", []assets.Entry{{Key: "Moth", Text: "Giant Moth"}, {Key: "FogHound", Text: "Fog Hound"}}),
		assets.Asset("/Game/Characters/Keeper/Keeper", "CharacterData", assets.Fields{
			{Name: "WalkSpeed", Value: assets.Float(4.5)},
			{Name: "Portrait", Value: assets.Object(assets.PathOf(portrait))},
		}, nil),
	}
}

func looseFiles() []pack.File {
	return []pack.File{
		{Path: project + "/Config/DefaultGame.ini", Data: []byte("[/Script/EngineSettings.GeneralProjectSettings]\nProjectName=" + project + "\n")},
		{Path: project + "/Content/Localization/Game/de/Game.locres", Data: assets.Locres(3,
			assets.Namespace{Name: "Items", Entries: []assets.Entry{
				{Key: "StormLantern", Text: "Sturmlaterne"}, {Key: "TallowCandle", Text: "Talgkerze"}, {Key: "BrassCompass", Text: "Messingkompass"},
			}},
			assets.Namespace{Name: "Strings", Entries: []assets.Entry{{Key: "Moth", Text: "Riesenmotte"}, {Key: "FogHound", Text: "Nebelhund"}}},
		)},
	}
}
