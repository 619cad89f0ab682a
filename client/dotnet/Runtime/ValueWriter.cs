#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Tickwire
{
    /// <summary>
    /// Builds one value for the library. It keeps its memory, so a steady stream of commands allocates nothing.
    /// </summary>
    public sealed unsafe class ValueWriter
    {
        private const int DeepestValue = 300;

        // A node's pointers are first offsets into `bytes` and `nodes`, each plus one, until `Finish`.
        private Native.Node[] nodes = new Native.Node[16];
        private int nodeCount;
        private byte[] bytes = new byte[256];
        private int byteCount;
        // The nodes whose list or struct is still open, and for each of those its name and first item.
        private readonly List<Native.Node> open = new List<Native.Node>();
        private readonly Stack<(int Name, int First)> levels = new Stack<(int, int)>();
        private int nextName;

        internal ValueWriter() { }

        /// <summary>Names the next value, which is a field of a struct.</summary>
        public ValueWriter Name(string name)
        {
            nextName = Keep(name);
            return this;
        }

        public void WriteNull() => Add(new Native.Node());
        public void Write(bool value) => Add(new Native.Node { Kind = ValueKind.Bool, Integer = value ? 1 : 0 });
        public void Write(long value) => Add(new Native.Node { Kind = ValueKind.Int, Integer = value });
        public void Write(ulong value) => Add(new Native.Node { Kind = ValueKind.UInt, Integer = unchecked((long)value) });
        public void Write(double value) => Add(new Native.Node { Kind = ValueKind.Real, Real = value });
        public void Write(EntityId value) => Write(value.Value);

        /// <summary>Null is the empty text.</summary>
        public void Write(string? value)
        {
            int text = Keep(value ?? "");
            Add(new Native.Node { Kind = ValueKind.Text, Count = (uint)(byteCount - text), Text = (byte*)text });
        }

        public void WriteEnum(long value, EnumTable table)
        {
            foreach (var (name, number) in table.Enumerators)
            {
                if (number != value) continue;
                Write(name);
                return;
            }
            Write(value);
        }

        public void WriteStruct<T>(T value) where T : IValue => value.Write(this);

        /// <summary>Null is the empty list.</summary>
        public void WriteList<T>(IReadOnlyList<T>? items, Action<ValueWriter, T> write)
        {
            Begin();
            for (int i = 0; items != null && i < items.Count; i++) write(this, items[i]);
            EndList();
        }

        /// <summary>Null stands for an array of defaults.</summary>
        public void WriteArray<T>(T[]? items, int length, Action<ValueWriter, T> write) =>
            WriteList(items ?? new T[length], write);

        public void WriteDictionary<TKey, T>(Dictionary<TKey, T>? items, Action<ValueWriter, TKey> writeKey, Action<ValueWriter, T> write)
            where TKey : notnull
        {
            Begin();
            if (items != null)
            {
                foreach (var (key, item) in items)
                {
                    Begin();
                    writeKey(this, key);
                    write(this, item);
                    EndList();
                }
            }
            EndList();
        }

        public void WriteNullable<T>(T? value, Action<ValueWriter, T> write) where T : struct
        {
            if (value is T present) write(this, present);
            else WriteNull();
        }

        public void WriteOptional<T>(T? value, Action<ValueWriter, T> write) where T : class
        {
            if (value != null) write(this, value);
            else WriteNull();
        }

        /// <summary>What is written from here up to the matching end becomes the items of one value.</summary>
        public void Begin()
        {
            if (levels.Count == DeepestValue) throw new TickwireException("the value is nested too deeply, or contains itself");
            levels.Push((nextName, open.Count));
            nextName = 0;
        }

        public void EndList() => End(ValueKind.List);
        public void EndStruct() => End(ValueKind.Struct);

        internal void Write(Key key)
        {
            if (key.Items != null) WriteList(key.Items, (writer, item) => writer.Write(item));
            else if (key.Number is long number) Write(number);
            else if (key.Text != null) Write(key.Text);
            else WriteNull();
        }

        internal ValueWriter Start()
        {
            nodeCount = byteCount = nextName = 0;
            open.Clear();
            levels.Clear();
            return this;
        }

        /// <summary>Copies the one value that was written, and returns where it now lies.</summary>
        internal Native.Node* Finish(NativeMemory memory)
        {
            if (open.Count != 1 || levels.Count != 0) throw new TickwireException("Write must write exactly one value");
            int root = Settle(0);
            var copies = (Native.Node*)memory.Take(nodeCount * sizeof(Native.Node));
            byte* texts = memory.Take(byteCount);
            bytes.AsSpan(0, byteCount).CopyTo(new Span<byte>(texts, byteCount));
            for (int i = 0; i < nodeCount; i++)
            {
                Native.Node node = nodes[i];
                if (node.Name != null) node.Name = texts + ((int)node.Name - 1);
                if (node.Text != null) node.Text = texts + ((int)node.Text - 1);
                if (node.Items != null) node.Items = copies + ((int)node.Items - 1);
                copies[i] = node;
            }
            return copies + (root - 1);
        }

        private void Add(Native.Node node)
        {
            node.Name = (byte*)nextName;
            nextName = 0;
            open.Add(node);
        }

        private void End(ValueKind kind)
        {
            var (name, first) = levels.Pop();
            int count = open.Count - first;
            int items = Settle(first);
            nextName = name;
            Add(new Native.Node { Kind = kind, Count = (uint)count, Items = (Native.Node*)items });
        }

        private int Settle(int first)
        {
            int count = open.Count - first;
            if (nodeCount + count > nodes.Length) Array.Resize(ref nodes, 2 * (nodeCount + count));
            open.CopyTo(first, nodes, nodeCount, count);
            open.RemoveRange(first, count);
            nodeCount += count;
            return nodeCount - count + 1;
        }

        private int Keep(string text)
        {
            int needed = byteCount + Encoding.UTF8.GetByteCount(text) + 1;
            if (needed > bytes.Length) Array.Resize(ref bytes, 2 * needed);
            int start = byteCount;
            Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, start);
            bytes[needed - 1] = 0;
            byteCount = needed;
            return start + 1;
        }
    }
}
