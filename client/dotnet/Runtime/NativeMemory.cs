#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickwire
{
    /// <summary>Memory that does not move, for the arguments of one call. It is used again for the next.</summary>
    internal sealed unsafe class NativeMemory : IDisposable
    {
        private readonly List<IntPtr> blocks = new List<IntPtr>();
        private int size;
        private int used;

        ~NativeMemory() => Free(blocks.Count);

        public void Dispose()
        {
            Free(blocks.Count);
            size = used = 0;
            GC.SuppressFinalize(this);
        }

        /// <summary>Gives back all that was taken, and keeps the largest block.</summary>
        public NativeMemory Start()
        {
            if (blocks.Count > 1) Free(blocks.Count - 1);
            used = 0;
            return this;
        }

        public byte* Take(int bytes)
        {
            int aligned = checked(bytes + 8) & ~7;
            if (aligned > size - used)
            {
                int larger = checked(2 * Math.Max(Math.Max(size, aligned), 512));
                blocks.Add(Marshal.AllocHGlobal(larger));
                (size, used) = (larger, 0);
            }
            used += aligned;
            return (byte*)blocks[blocks.Count - 1] + (used - aligned);
        }

        /// <summary>As UTF-8 and a NUL. With a second text, the two are joined by a colon.</summary>
        public byte* Text(string? text, string? second = null)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0 || second?.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("a name, a path or a token cannot hold the character NUL");
            }
            int most = Encoding.UTF8.GetMaxByteCount(text.Length + (second?.Length ?? 0) + 2);
            byte* copy = Take(most);
            var utf8 = new Span<byte>(copy, most);
            int length = Encoding.UTF8.GetBytes(text, utf8);
            if (second != null)
            {
                utf8[length++] = (byte)':';
                length += Encoding.UTF8.GetBytes(second, utf8.Slice(length));
            }
            utf8[length] = 0;
            return copy;
        }

        private void Free(int count)
        {
            for (int i = 0; i < count; i++) Marshal.FreeHGlobal(blocks[i]);
            blocks.RemoveRange(0, count);
        }
    }
}
