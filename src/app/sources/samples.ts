export interface Sample {
  /** Names its JPEG in public/samples. Share links hold it, so it must always mean the same photo. */
  id: string;
  name: string;
  author: string;
  licence: "CC0" | "public domain";
  source: string;
}

export const SAMPLES: Sample[] = [
  {
    id: "lake",
    name: "Lake",
    author: "StockSnap",
    licence: "CC0",
    source: "https://stocksnap.io/photo/guy-man-7CFLDIWXK5",
  },
  {
    id: "street",
    name: "Street",
    author: "StockSnap",
    licence: "CC0",
    source: "https://wordpress.org/themes/twentyfourteen/",
  },
  {
    id: "photographer",
    name: "Photographer",
    author: "Lav Varshney",
    licence: "CC0",
    source: "https://scikit-image.org/docs/stable/api/skimage.data.html#skimage.data.camera",
  },
  {
    id: "seagull",
    name: "Seagull",
    author: "StockSnap",
    licence: "CC0",
    source: "https://wordpress.org/themes/twentyfifteen/",
  },
  {
    id: "dog",
    name: "Dog",
    author: "Snapwire",
    licence: "CC0",
    source: "https://www.pexels.com/photo/animal-dog-pet-tongue-6877/",
  },
  {
    id: "portrait",
    name: "Portrait",
    author: "Brooke Cagle",
    licence: "CC0",
    source: "https://stocksnap.io/photo/people-woman-MU7G67710S",
  },
];

/** The caption that the build got from one model for one sample, within the site's folder of models. */
export const precomputedFile = (model: string, sample: string): string => `${model}/samples/${sample}.json`;
