import { addTo } from '../../base/collections.js';
import { PackedFile } from './packed-file.js';

/**
 * Tells of each file once its frames have been appended. A duplicate or an empty file has none of
 * its own, and how far the frames have got at its turn depends on the threads. So it is told of
 * together with the next file that has some, and never before its original.
 */
export class PlacedOrder {
  private waiting: PackedFile[] = [];
  private readonly followers = new Map<PackedFile, PackedFile[]>();
  private framesUnderWay = false;

  constructor(private readonly tell: (file: PackedFile) => void) {}

  /** Takes each file as it is accepted, before its last frame is appended. */
  add(file: PackedFile): void {
    if (!file.twin && !file.isPlaced) {
      this.framesUnderWay = true;
      this.follow(file, this.waiting.splice(0));
    } else if (this.framesUnderWay) this.waiting.push(file);
    else this.tell(file);
  }

  placed(file: PackedFile): void {
    this.tell(file);
    for (const follower of this.followers.get(file) ?? []) {
      const { twin } = follower;
      if (twin instanceof PackedFile && !twin.isPlaced) this.follow(twin, [follower]);
      else this.tell(follower);
    }
    this.followers.delete(file);
  }

  /** For when every frame has been appended. */
  drain(): void {
    for (const file of this.waiting) this.tell(file);
    [this.waiting, this.framesUnderWay] = [[], false];
  }

  private follow(leader: PackedFile, files: PackedFile[]): void {
    for (const file of files) addTo(this.followers, leader, file);
  }
}
