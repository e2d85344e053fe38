// The constant that bundle.js makes.
declare const LESSONS: import("./exercise").Lesson[];
