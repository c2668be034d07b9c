import { truncate } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { DataError, readDataset } from "./dataset.ts";
import { folderOf, jsonLines, namesBySplit, read } from "./testing/folder.ts";

describe("published layouts", () => {
  const flickr8k = {
    "Flickr8k_text/Flickr8k.token.txt":
      'a.jpg#0\t" Stop " says a sign .\na.jpg#1\tA red sign .\nb.jpg#0\tA dog .\nc.jpg#0\tA cat .\n' +
      "d.jpg#0\tA cow .\ne.jpg#0\tA hen .\nf.jpg.1#0\tLost .\nf.jpg.1#1\tGone .\n",
    "Flickr8k_text/Flickr8k.lemma.token.txt": "a.jpg#0\tStop say a sign .\n",
    "Flickr8k_text/ExpertAnnotations.txt": "a.jpg\tb.jpg#0\t1\t1\t1\n",
    "Flickr8k_text/readme.txt": "Notes",
    "Flickr8k_text/Flickr_8k.trainImages.txt": "d.jpg\r\na.jpg\r\n",
    "Flickr8k_text/Flickr_8k.devImages.txt": "b.jpg\n",
    "Flickr8k_text/Flickr_8k.testImages.txt": "c.jpg\n",
  };

  test.each(["", "Flickr8k_text", "Flickr8k_text/Flickr8k.token.txt"])("Flickr8k, from '%s'", async (location) => {
    const photos = [..."abcde"].map((name) => `Flicker8k_Dataset/${name}.jpg`);
    const dataset = await read(photos, flickr8k, location);
    expect(namesBySplit(dataset)).toEqual([["d.jpg", "a.jpg"], ["b.jpg"], ["c.jpg"]]);
    expect(dataset.train[1]).toEqual({
      name: "a.jpg",
      id: "a.jpg",
      path: "Flicker8k_Dataset/a.jpg",
      captions: ['" Stop " says a sign .', "A red sign ."],
    });
    expect(dataset.problems).toEqual([
      "Flickr8k_text/Flickr8k.token.txt, line 7: f.jpg.1 is missing.",
      "Photos in no split: 1, such as Flicker8k_Dataset/e.jpg.",
    ]);
  });

  test("Flickr30k, with lists of bare ids", async () => {
    const dataset = await read(["flickr30k-images/1.jpg", "flickr30k-images/2.jpg"], {
      "results_20130124.token": "1.jpg#0\tA dog .\n2.jpg#0\tA cat .\n",
      "train.txt": "2\n",
      "test.txt": "1\n",
    });
    expect(namesBySplit(dataset)).toEqual([["2.jpg"], [], ["1.jpg"]]);
  });

  test("Kaggle's Flickr30k, which holds everything twice and lacks a bar on one line", async () => {
    const results = "image_name| comment_number| comment\n1.jpg| 0| A wet , brown dog .\n1.jpg| 1   A dog .\n";
    const { train, problems } = await read(["f/f/1.jpg", "f/f/f/1.jpg"], {
      "f/results.csv": results,
      "f/f/results.csv": results,
    });
    expect(train).toEqual([{ name: "1.jpg", id: "1.jpg", path: "f/f/1.jpg", captions: ["A wet , brown dog ."] }]);
    expect(problems).toContain("f/results.csv, line 3: 1.jpg has an empty caption.");
  });

  test("Karpathy's file, gzipped", async () => {
    const sentences = [{ raw: "A dog.\n", tokens: ["a", "dog"] }, { tokens: ["a", "pup"] }];
    const images = [
      { filename: "a.jpg", filepath: "val2014", cocoid: 7, split: "restval", sentences },
      { filename: "COCO_val2014_000000000042.jpg", filepath: "val2014", split: "test", sentences },
    ];
    const { train, test } = await read(["val2014/a.jpg", "val2014/COCO_val2014_000000000042.jpg"], {
      "dataset_coco.json.gz": gzipSync(JSON.stringify({ dataset: "coco", images })),
    });
    expect(train).toEqual([{ name: "a.jpg", id: 7, path: "val2014/a.jpg", captions: ["A dog.", "a pup"] }]);
    expect(test.map(({ id }) => id)).toEqual([42]);
  });

  test("COCO's annotations", async () => {
    const annotations = (id, file_name) =>
      JSON.stringify({ images: [{ id, file_name }], annotations: [{ id: 99, image_id: id, caption: "A bus." }] });
    const photos = ["train2017/a.jpg", "val2017/b.jpg"];
    const files = {
      "annotations/captions_train2017.json": annotations(1, "a.jpg"),
      "annotations/captions_val2017.json": annotations(2, "b.jpg"),
      "annotations/instances_val2017.json": "never opened",
    };
    const val = [{ name: "b.jpg", id: 2, path: "val2017/b.jpg", captions: ["A bus."] }];
    expect(await read(photos, files)).toMatchObject({ train: [{ id: 1 }], val, test: [], problems: [] });
    expect(await read(photos, files, "annotations/captions_val2017.json")).toMatchObject({ train: [], val });
  });
});

describe("your own data", () => {
  test("text files beside the photos", async () => {
    const { train, problems } = await read(["Кот.JPG", "trip/犬.png", "blank.jpg"], {
      "кот.TXT": "\ufeffКот спит.\r\n\r\nРыжий кот.\r\n",
      "trip/犬.png.txt": "犬が走る。",
      "trip/犬.json": "never opened",
      "blank.txt": "\n",
      "gone.txt": "A dog, asleep.",
    });
    expect(Object.fromEntries(train.map(({ name, captions }) => [name, captions]))).toEqual({
      "Кот.JPG": ["Кот спит.", "Рыжий кот."],
      "trip/犬.png": ["犬が走る。"],
    });
    expect(problems).toEqual([
      "gone.txt: no photo has this name.",
      "blank.txt: blank.jpg has an empty caption.",
      "Photos without a caption: 1, such as blank.jpg.",
    ]);
  });

  test("Hugging Face's folders, with the same name in each", async () => {
    const dataset = await read(["train/1.jpg", "validation/1.jpg"], {
      "train/metadata.jsonl": jsonLines({ file_name: "1.jpg", text: ["A dog.", "A pup."] }, { file_name: "2.jpg" }),
      "validation/metadata.csv": "file_name,text\n1.jpg,A cat.",
    });
    expect(dataset).toMatchObject({
      train: [{ id: "train/1.jpg", captions: ["A dog.", "A pup."] }],
      val: [{ id: "validation/1.jpg", captions: ["A cat."] }],
      problems: ["train/metadata.jsonl, line 2: needs both a photo and a caption."],
    });
  });

  test.each([
    ["photos\\Café 1.jpg"],
    ["./photos/Café 1.jpg"],
    ["C:\\Users\\me\\photos\\Café 1.jpg"],
    ["renamed/Café 1.jpg"],
    ["CAFE\u0301 1.JPG"],
    ["Café 1"],
  ])("finds the photo written as %s", async (name) => {
    const { train } = await read(["photos/Café 1.jpg"], { "captions.csv": `image,caption\n${name},A cup.` });
    expect(train.map(({ path }) => path)).toEqual(["photos/Café 1.jpg"]);
  });

  test("never gives a caption to a namesake", async () => {
    const rows = ["cats/1.jpg,A cat.", "dogs/1.jpg,A dog.", "hens/1.jpg,A hen.", "2.jpg,Either."];
    const { train, problems } = await read(["cats/1.jpg", "cats/2.jpg", "dogs/2.jpg"], { "c.csv": rows.join("\n") });
    expect(train).toMatchObject([{ path: "cats/1.jpg", captions: ["A cat."] }]);
    expect(problems.slice(0, 3)).toEqual([
      "c.csv, line 2: dogs/1.jpg is missing.",
      "c.csv, line 3: hens/1.jpg is missing.",
      "c.csv, line 4: 2.jpg could be cats/2.jpg or dogs/2.jpg.",
    ]);
  });

  test("two caption files that disagree need one to be named", async () => {
    const files = { "new.csv": "a.jpg,A dog.", "old.csv": "a.jpg,A cat.", "labels.csv": "image,label\na.jpg,dog" };
    await expect(read(["a.jpg"], files)).rejects.toThrow(/new\.csv and .*old\.csv give a\.jpg different captions/);
    expect((await read(["a.jpg"], files, "old.csv")).train[0].captions).toEqual(["A cat."]);
  });

  test("skips a caption past the limit", async () => {
    const { train, problems } = await read(["a.jpg"], { "a.txt": `A dog.\n${"x".repeat(10_001)}` });
    expect(train[0].captions).toEqual(["A dog."]);
    expect(problems).toEqual(["a.txt: a.jpg has a caption over the limit of 10000 characters."]);
  });
});

describe("refusals", () => {
  test.each([
    ["c.csv", Buffer.from("image,caption\na.jpg,Très bien", "latin1"), /c\.csv, line 2: not UTF-8/],
    ["c.csv", "image,caption,split\na.jpg,A dog.,later", /line 2: "later" is not a split/],
    [
      "c.csv",
      "image,caption,split\na.jpg,A,train\na.jpg,B,test",
      /line 3: a\.jpg is in test here, but in train .*line 2/,
    ],
    ["c.csv", "image,label\na.jpg,dog", /c\.csv: no header names the columns/],
    ["c.jsonl", '{"image":"a.jpg","text":"A"}\n\n{"image":', /c\.jsonl, line 3: not valid JSON/],
    ["c.jsonl", '{"image":"a.jpg","text":{"en":"A"}}', /line 1: expected text/],
    ["c.json", '{\n"images": [],\n}', /c\.json, line 3: not valid JSON/],
    ["c.json", '{"images":[{"sentences":[]}]}', /c\.json, images\[0\]\.filename: .*expected string/],
    ["c.json", "{}", /c\.json: neither Karpathy's/],
    ["c.json.gz", "plain", /c\.json\.gz: cannot be read/],
    ["c.xlsx", "", /found no captions/],
  ])("%s, case %#", async (file, contents, message) => {
    const error = await read(["a.jpg"], { [file]: contents }).catch((error) => error);
    expect(error).toBeInstanceOf(DataError);
    expect(error.message).toMatch(message);
  });

  test("a file past the limit is refused unread", async () => {
    const root = await folderOf(["a.jpg"], { "c.csv": "image,caption\n" });
    await truncate(`${root}/c.csv`, 500e6 + 1);
    await expect(readDataset(root)).rejects.toThrow("c.csv: over the limit of 500 MB");
  });

  test("a damaged file is not passed over for a sound one", async () => {
    const files = { "train.jsonl": jsonLines({ image: "a.jpg", text: "A dog." }), "val.jsonl": "{" };
    await expect(read(["a.jpg"], files)).rejects.toThrow(/val\.jsonl, line 1/);
  });

  test("a folder that is empty or not there", async () => {
    const folder = await folderOf([]);
    await expect(readDataset(folder)).rejects.toThrow("found no photos");
    await expect(readDataset(`${folder}/nowhere`)).rejects.toThrow("no such file or folder");
  });
});
